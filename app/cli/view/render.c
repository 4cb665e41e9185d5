/* wisp render: pictures of a scene or a frame file, with no display. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/cli/commands/commands.h"
#include "app/cli/json.h"
#include "app/cli/view/recorder.h"

/* An index is a frame of a scene, or a record of a frame file. */
typedef struct {
    Recorder recorder;
    MovieKind kind;
    MoviePlan plan;
    int64_t first, last; /* indices */
} Render;

static bool read_flags(Render *r, const Options *o, WispError *error) {
    if (!o->output)
        return BAD_USAGE(error, "'wisp render' needs -o: out.png, f_%%04d.png, out.mp4 or out.gif");
    if (!movie_kind(o->output, &r->kind, error) ||
        !options_size(o->size ? o->size : "960x720", &r->plan.width, &r->plan.height, error))
        return false;
    if (o->frame != NO_FRAME && (r->kind == MOVIE_MP4 || r->kind == MOVIE_GIF))
        return BAD_USAGE(error, "--frame makes one picture, a PNG; a film takes --from and --to");
    if ((o->from > 0 || o->to >= 0 || o->every) && (o->frame != NO_FRAME || r->kind == MOVIE_STILL))
        return BAD_USAGE(error,
                         "--from, --to and --every are for a film or a series, not one picture");
    r->plan.overwrite = o->overwrite;
    return true;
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

static int64_t next_index(const Render *r, int64_t index) {
    const int every = r->recorder.source.job->options->every;
    return movie_next_index(index, every ? every : 1, r->last);
}

static bool make_plan(Render *r, const Options *o, WispError *error) {
    const bool single = r->kind == MOVIE_STILL || o->frame != NO_FRAME;
    const int from = o->from < 0 ? 0 : o->from;
    if (!find_index(r, o->frame == NO_FRAME ? o->to : o->frame, &r->last, error) ||
        !find_index(r, single ? frame_at(r, r->last, error) : from, &r->first, error))
        return false;
    if (r->first > r->last)
        return BAD_USAGE(error, "--from must not be after --to");
    MoviePlan *plan = &r->plan;
    plan->inputs = r->recorder.source.job->info->inputs;
    plan->first = frame_at(r, r->first, error);
    plan->last = frame_at(r, r->last, error);
    plan->every =
        r->first < r->last ? frame_at(r, next_index(r, r->first), error) - plan->first : 1;
    plan->fps = r->recorder.source.job->info->fps / (double)plan->every;
    return error->status == WISP_OK;
}

static bool prepare(Render *r, const Options *o, WispError *error) {
    Source *source = &r->recorder.source;
    const char *name = o->arguments[0];
    return (wisp_frames_recognise(name) ? source_open_frames(source, o, name, error)
                                        : job_read(source->job, o, name, error)) &&
           make_plan(r, o, error) && job_open_engine(source->job, o->threads, error) &&
           recorder_open(&r->recorder, r->plan.width, r->plan.height, error);
}

static void add_pictures(Render *r, Movie *movie, WispError *error) {
    Job *job = r->recorder.source.job;
    if (!r->recorder.source.frames && !job_start(job, NULL, error))
        return;
    console_catch_signals();
    source_update_scene(&r->recorder.source);
    job->bar = progress_start(job->options, r->last);
    int64_t index = r->first;
    while (index <= r->last && recorder_seek(&r->recorder, index, error) &&
           recorder_add_picture(&r->recorder, movie, error))
        index = next_index(r, index);
    progress_erase(&job->bar);
}

static void report(const Render *r, const Options *o) {
    if (!o->json) {
        printf("%lld picture%s of %d×%d in %s\n", (long long)r->recorder.pictures,
               r->recorder.pictures == 1 ? "" : "s", r->plan.width, r->plan.height, o->output);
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
    recorder_close(&r.recorder);
    job_close(&job);
}
