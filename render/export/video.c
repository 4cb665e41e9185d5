#include "render/export/video.h"

#include <math.h>

#include "base/system.h"
#include "base/text.h"

enum { LONGEST_SIDE = 16000 }; /* near the most that both x264 and ffmpeg take */

/* Limits of the frame rate. Beyond them, players and the formats' time bases fail. */
static const double SLOWEST = 0.01, FASTEST = 240;

/* Browsers treat a frame delay under 2/100 s as 1/10 s. */
static const double FASTEST_GIF = 50;

static double rate_of(const MoviePlan *plan) {
    return fmin(fmax(plan->fps, SLOWEST), FASTEST);
}

/* A GIF that is too fast keeps every nth picture, so that motion stays even and keeps its speed. */
static int gif_stride(const MoviePlan *plan) {
    return (int)ceil(rate_of(plan) / FASTEST_GIF);
}

/* ffmpeg holds every picture of a GIF, at four bytes a pixel, until it knows the palette. */
static bool check_fit(const char *name, MovieKind kind, const MoviePlan *plan, WispError *error) {
    if (plan->width > LONGEST_SIDE || plan->height > LONGEST_SIDE)
        return error_set(error, WISP_BAD_INPUT, "%s: a video's sides may be at most %d pixels long",
                         name, LONGEST_SIDE);
    const double planned = 1 + ceil((double)(plan->last - plan->first) / (double)plan->every);
    const double kept = ceil(planned / gif_stride(plan));
    const double bytes = 4 * kept * plan->width * plan->height, room = (double)host_free_bytes();
    return kind != MOVIE_GIF || bytes <= room ||
           error_set(error, WISP_BAD_INPUT,
                     "%s: a GIF of %.0f pictures needs %s of memory and %s are free; take fewer "
                     "frames, a smaller size or an MP4",
                     name, kept, text_of_bytes(bytes).text, text_of_bytes(room).text);
}

typedef struct {
    char filters[512];
    const char *options[11]; /* ending in NULL */
} Encoding;

/* 4:2:0 chroma subsampling needs even sides, so an odd side repeats its last row or column. */
static Encoding mp4_encoding(const MoviePlan *plan) {
    Encoding e = {
        .options = {"-c:v", "libx264", "-crf", "18", "-movflags", "+faststart", "-f", "mp4"}};
    const int right = plan->width % 2, bottom = plan->height % 2;
    if (right || bottom)
        text_format(e.filters, sizeof e.filters,
                    "pad=%d:%d,fillborders=right=%d:bottom=%d:mode=smear,", plan->width + right,
                    plan->height + bottom, right, bottom);
    text_append(e.filters, sizeof e.filters,
                "scale=out_color_matrix=bt709:out_range=tv:flags=bicubic+accurate_rnd,"
                "format=yuv420p,"
                "setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=bt709");
    return e;
}

/* An ordered (Bayer) dither is constant where the picture is, so a frame stores only what
 * changed. */
static Encoding gif_encoding(const MoviePlan *plan) {
    Encoding e = {.options = {"-loop", "0", "-f", "gif"}};
    text_format(e.filters, sizeof e.filters,
                "framestep=%d,split[a][b];[a]palettegen[p];"
                "[b][p]paletteuse=dither=bayer:bayer_scale=4:diff_mode=rectangle",
                gif_stride(plan));
    return e;
}

/* ffmpeg gets only the temporary file's path, after "file:", so that it cannot take a name for an
 * option or a protocol. Without -xerror it exits with 0 after failing to write the end of a
 * file. */
static bool start(Video *v, const Encoding *encoding, const MoviePlan *plan, WispError *error) {
    const ShortText rate = text_of_number(rate_of(plan));
    char size[32], output[PATH_MAX + 8];
    text_format(size, sizeof size, "%dx%d", plan->width, plan->height);
    text_format(output, sizeof output, "file:%s", v->file.temp_path);
    const char *argv[40] = {
        "ffmpeg",        "-v",    "error",          "-xerror", "-y",         "-f",      "rawvideo",
        "-pixel_format", "rgb24", "-video_size",    size,      "-framerate", rate.text, "-i",
        "pipe:0",        "-vf",   encoding->filters};
    const char **end = argv;
    while (*end)
        end++;
    for (const char *const *option = encoding->options; *option; option++)
        *end++ = *option;
    *end = output;
    return ffmpeg_start(&v->ffmpeg, v->file.name, argv, error);
}

bool video_open(Video *v, const char *name, MovieKind kind, const MoviePlan *plan,
                WispError *error) {
    *v = (Video){.picture_bytes = 3 * (size_t)plan->width * (size_t)plan->height};
    if (!check_fit(name, kind, plan, error) ||
        !atomic_file_begin(&v->file, name, plan->overwrite, error))
        return false;
    const Encoding encoding = kind == MOVIE_GIF ? gif_encoding(plan) : mp4_encoding(plan);
    if (start(v, &encoding, plan, error))
        return true;
    atomic_file_abandon(&v->file);
    return false;
}

bool video_add(Video *v, const unsigned char *rgb, WispError *error) {
    v->has_pictures = true;
    if (v->failure.status == WISP_OK && !ffmpeg_write(&v->ffmpeg, rgb, v->picture_bytes)) {
        if (ffmpeg_finish(&v->ffmpeg, &v->failure))
            error_set(&v->failure, WISP_FAILED, "%s: ffmpeg ended before the last picture",
                      v->file.name);
        atomic_file_abandon(&v->file);
    }
    return error_pass(error, &v->failure);
}

bool video_close(Video *v, WispError *error) {
    if (v->failure.status != WISP_OK)
        return error_pass(error, &v->failure);
    if (!v->has_pictures || error->status != WISP_OK)
        ffmpeg_kill(&v->ffmpeg);
    else if (ffmpeg_finish(&v->ffmpeg, error))
        return atomic_file_commit(&v->file, error);
    atomic_file_abandon(&v->file);
    return !v->has_pictures;
}
