#include "render/export/movie.h"

#include <stdlib.h>
#include <string.h>

#include "base/sequence_output.h"
#include "base/temp_file.h"
#include "base/text.h"
#include "render/export/exr.h"
#include "render/export/png.h"
#include "render/export/video.h"

struct Movie {
    MovieKind kind;
    MoviePlan plan;
    SequenceOutput series;
    int64_t last_frame; /* the last one added */
    Video video;
    char name[];
};

bool movie_kind(const char *name, MovieKind *kind, WispError *error) {
    if (text_ends_with(name, ".mp4") || text_ends_with(name, ".gif")) {
        *kind = text_ends_with(name, ".mp4") ? MOVIE_MP4 : MOVIE_GIF;
        return true;
    }
    if (!text_ends_with(name, ".png") && !text_ends_with(name, ".exr"))
        return error_set(
            error, WISP_BAD_INPUT,
            "%s: the name gives no format to write; end it in .png, .exr, .mp4 or .gif, or "
            "give a series such as f_%%04d.png",
            name);
    FileSequence series;
    const bool ok = file_sequence_parse(name, &series, error);
    *kind = series.has_placeholder ? MOVIE_SERIES : MOVIE_STILL;
    return ok;
}

static bool check_plan(const char *name, const MoviePlan *plan, WispError *error) {
    return (plan->width > 0 && plan->height > 0 && plan->fps > 0 && plan->every > 0 &&
            plan->first >= 0 && plan->first <= plan->last) ||
           error_set(error, WISP_BAD_INPUT, "%s: a movie needs a size, a rate and frames", name);
}

static bool prepare_series(Movie *m, WispError *error) {
    const MoviePlan *plan = &m->plan;
    m->series.planned = (NumberRange){plan->first, plan->last, plan->every};
    if (!file_sequence_parse(m->name, &m->series.names, error) ||
        !sequence_output_check(&m->series, plan->overwrite, plan->inputs, error))
        return false;
    sequence_output_start(&m->series, plan->overwrite);
    return true;
}

static bool prepare(Movie *m, WispError *error) {
    const MoviePlan *plan = &m->plan;
    if (m->kind == MOVIE_SERIES)
        return prepare_series(m, error);
    if (!output_check_not_input(m->name, plan->inputs, error) ||
        !(m->kind == MOVIE_STILL ? atomic_file_can_write(m->name, plan->overwrite, error)
                                 : video_open(&m->video, m->name, m->kind, plan, error)))
        return false;
    temp_files_remove_stale(m->name);
    return true;
}

Movie *movie_open(const char *name, const MoviePlan *plan, WispError *error) {
    const size_t name_bytes = strlen(name) + 1;
    Movie *m = error_calloc(error, 1, (int64_t)(sizeof *m + name_bytes));
    if (!m)
        return NULL;
    memcpy(m->name, name, name_bytes);
    m->plan = *plan;
    m->last_frame = -1;
    if (movie_kind(name, &m->kind, error) && check_plan(name, plan, error) && prepare(m, error))
        return m;
    free(m);
    return NULL;
}

static bool save(const Movie *m, const char *path, const void *pixels, WispError *error) {
    const MoviePlan *p = &m->plan;
    return p->format == PIXELS_LINEAR
               ? exr_save(path, p->width, p->height, pixels, p->overwrite, error)
               : png_save(path, p->width, p->height, p->format == PIXELS_RGBA, pixels, p->overwrite,
                          error);
}

bool movie_add(Movie *m, int64_t frame, const void *pixels, WispError *error) {
    switch (m->kind) {
    case MOVIE_STILL:
        if (!save(m, m->name, pixels, error))
            return false;
        m->plan.overwrite = true; /* the file is now this movie's own */
        return true;
    case MOVIE_SERIES:
        m->last_frame = frame;
        return save(m, sequence_output_path(&m->series, frame).text, pixels, error);
    default:
        return video_add(&m->video, pixels, error);
    }
}

static bool finish(Movie *m, WispError *error) {
    if (m->kind != MOVIE_SERIES)
        return m->kind == MOVIE_STILL || video_close(&m->video, error);
    if (error->status == WISP_OK)
        return sequence_output_publish(&m->series, m->last_frame, error);
    sequence_output_discard(&m->series);
    return true;
}

bool movie_close(Movie *m, WispError *error) {
    const bool ok = !m || finish(m, error);
    free(m);
    return ok;
}
