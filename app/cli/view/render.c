/* wisp render: pictures of a scene or a frame file, with no display. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/cli/commands/commands.h"
#include "app/cli/json.h"
#include "app/cli/view/recorder.h"
#include "base/text.h"
#include "render/export/flipbook.h"
#include "render/export/loop.h"

/* An index is a frame of a scene, or a record of a frame file. */
typedef struct {
    Recorder recorder;
    MovieKind kind;
    int width, height; /* of a picture */
    MoviePlan plan;
    int64_t first, last, every; /* indices */
    Loop loop;
    Flipbook book; /* with no columns, unless one is asked for */
} Render;

static bool check_flags(const Render *r, const Options *o, WispError *error) {
    const bool is_film = r->kind == MOVIE_MP4 || r->kind == MOVIE_GIF;
    const bool is_single = o->frame != NO_FRAME || (r->kind == MOVIE_STILL && !o->flipbook);
    if (o->flipbook && (r->kind != MOVIE_STILL || o->frame != NO_FRAME))
        return BAD_USAGE(error, "--flipbook makes one sheet, such as -o sheet.png, of the frames "
                                "between --from and --to");
    if (o->frame != NO_FRAME && is_film)
        return BAD_USAGE(error, "--frame makes one picture, a PNG; a film takes --from and --to");
    if (o->alpha && is_film)
        return BAD_USAGE(error, "--alpha is for PNG; write a series such as f_%%04d.png");
    return !is_single || !(o->from > 0 || o->to >= 0 || o->every || o->loop) ||
           BAD_USAGE(error, "--from, --to, --every and --loop are for a film, a series or a "
                            "flipbook, not one picture");
}

static bool read_flags(Render *r, const Options *o, WispError *error) {
    if (!o->output)
        return BAD_USAGE(
            error, "'wisp render' needs -o: out.png, f_%%04d.png, f_%%04d.exr, out.mp4 or out.gif");
    r->plan.overwrite = o->overwrite;
    r->plan.format = text_ends_with(o->output, ".exr") ? PIXELS_LINEAR
                     : o->alpha                        ? PIXELS_RGBA
                                                       : PIXELS_RGB;
    return movie_kind(o->output, &r->kind, error) && check_flags(r, o, error) &&
           options_size(o->size       ? o->size
                        : o->flipbook ? "256x256"
                                      : "960x720",
                        &r->width, &r->height, error) &&
           (!o->flipbook || options_pair(o->flipbook, &r->book.columns, &r->book.rows) ||
            BAD_USAGE(error, "--flipbook takes COLUMNSxROWS, such as 8x8; not '%s'", o->flipbook));
}

static bool find_index(const Render *r, int64_t frame, int64_t *index, WispError *error) {
    const int64_t last = r->recorder.source.job->info->frames;
    if (r->recorder.source.frames)
        return wisp_frames_find(r->recorder.source.frames, frame, index, error);
    *index = frame == -1 ? last : frame;
    return frame <= last ||
           BAD_USAGE(error, "there is no frame %lld; the last is %lld, which --frames changes",
                     (long long)frame, (long long)last);
}

static int64_t frame_at(const Render *r, int64_t index, WispError *error) {
    if (r->recorder.source.frames)
        wisp_frames_when(r->recorder.source.frames, index, &index, &(double){0}, error);
    return index;
}

/* Of the picture with this number. A flipbook's are spread evenly, as near as the frames allow. */
static int64_t index_of(const Render *r, int64_t picture) {
    const double share = (double)picture / fmax((double)r->loop.total - 1, 1);
    return r->book.columns               ? r->first + llround(share * (double)(r->last - r->first))
           : picture + 1 < r->loop.total ? r->first + picture * r->every
                                         : r->last;
}

/* A loop draws a quarter more pictures than it shows. */
static bool count_pictures(Render *r, const Options *o, WispError *error) {
    Loop *loop = &r->loop;
    const int64_t shown = (int64_t)r->book.columns * r->book.rows, span = r->last - r->first;
    *loop = (Loop){r->plan.format, (int64_t)r->width * r->height,
                   .total = 1 + (span + r->every - 1) / r->every};
    if (!o->flipbook) {
        loop->overlap = o->loop ? (loop->total + 4) / 5 : 0;
        return !o->loop || loop->total > 1 || BAD_USAGE(error, "--loop needs at least two frames");
    }
    loop->overlap = o->loop ? (shown + 3) / 4 : 0;
    loop->total = shown + loop->overlap;
    if (loop->total > 1 + span / r->every)
        return BAD_USAGE(error,
                         "--flipbook %s%s needs %lld pictures, and these frames give only %lld",
                         o->flipbook, o->loop ? " with --loop" : "", (long long)loop->total,
                         (long long)(1 + span / r->every));
    if (o->every)
        r->last = r->first + (loop->total - 1) * r->every;
    return true;
}

static bool make_plan(Render *r, const Options *o, WispError *error) {
    const bool single = (r->kind == MOVIE_STILL && !o->flipbook) || o->frame != NO_FRAME;
    const int from = o->from < 0 ? 0 : o->from;
    if (!find_index(r, o->frame == NO_FRAME ? o->to : o->frame, &r->last, error) ||
        !find_index(r, single ? frame_at(r, r->last, error) : from, &r->first, error))
        return false;
    if (r->first > r->last)
        return BAD_USAGE(error, "--from must not be after --to");
    r->every = o->every ? o->every : 1;
    r->book =
        (Flipbook){r->book.columns, r->book.rows, r->width, r->height, .format = r->plan.format};
    if (!count_pictures(r, o, error) || !loop_open(&r->loop, error) ||
        (o->flipbook && !flipbook_open(&r->book, error)))
        return false;
    MoviePlan *plan = &r->plan;
    plan->width = r->width * (o->flipbook ? r->book.columns : 1);
    plan->height = r->height * (o->flipbook ? r->book.rows : 1);
    plan->inputs = r->recorder.source.job->info->inputs;
    plan->first = frame_at(r, index_of(r, r->loop.overlap), error);
    plan->last = frame_at(r, r->last, error);
    plan->every = r->first < r->last && r->loop.total > 1
                      ? frame_at(r, index_of(r, 1), error) - frame_at(r, r->first, error)
                      : 1;
    plan->fps = r->recorder.source.job->info->fps / (double)plan->every;
    return error->status == WISP_OK;
}

static bool prepare(Render *r, const Options *o, WispError *error) {
    Source *source = &r->recorder.source;
    const char *name = o->arguments[0];
    return (wisp_frames_recognise(name) ? source_open_frames(source, o, name, error)
                                        : job_read(source->job, o, name, error)) &&
           make_plan(r, o, error) && job_open_engine(source->job, o->threads, error) &&
           recorder_open(&r->recorder, r->width, r->height, r->plan.format, error);
}

static bool add_picture(Render *r, Movie *movie, WispError *error) {
    Recorder *from = &r->recorder;
    if (!recorder_draw(from, error))
        return false;
    if (!loop_take(&r->loop, from->pixels))
        return true;
    from->pictures++;
    return (r->book.sheet && !flipbook_add(&r->book, from->pixels)) ||
           movie_add(movie, from->snapshot.frame, r->book.sheet ? r->book.sheet : from->pixels,
                     error);
}

static void add_pictures(Render *r, Movie *movie, WispError *error) {
    Job *job = r->recorder.source.job;
    if (!r->recorder.source.frames && !job_start(job, NULL, error))
        return;
    console_catch_signals();
    source_update_scene(&r->recorder.source);
    job->bar = progress_start(job->options, r->last);
    int64_t picture = 0;
    while (picture < r->loop.total && recorder_seek(&r->recorder, index_of(r, picture), error) &&
           add_picture(r, movie, error))
        picture++;
    progress_erase(&job->bar);
    if (r->book.sheet && picture < r->loop.total) /* an unfinished sheet is not written */
        r->recorder.pictures = 0;
}

static void report(const Render *r, const Options *o) {
    if (!o->json) {
        printf("%lld picture%s of %d×%d in %s\n", (long long)r->recorder.pictures,
               r->recorder.pictures == 1 ? "" : "s", r->width, r->height, o->output);
        return;
    }
    json_open_result(wisp_engine_info(r->recorder.source.job->engine));
    json_grid(&r->recorder.source.contents.grid);
    json_number("pictures", (double)r->recorder.pictures);
    json_number("width", r->plan.width);
    json_number("height", r->plan.height);
    json_text("output", o->output);
}

void command_render(const Options *options, WispError *error) {
    Job job = {0};
    Render r = {.recorder.source.job = &job};
    Movie *movie = read_flags(&r, options, error) && prepare(&r, options, error)
                       ? movie_open(options->output, &r.plan, error)
                       : NULL;
    if (movie)
        add_pictures(&r, movie, error);
    if (movie_close(movie, error) && error->status == WISP_OK)
        report(&r, options);
    if (job.simulation)
        job_check_convergence(&job, error);
    free(r.loop.held);
    free(r.book.sheet);
    recorder_close(&r.recorder);
    job_close(&job);
}
