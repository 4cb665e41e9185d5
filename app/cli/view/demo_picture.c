/* Films the demo's run where there is no display. It draws the live simulation, because the frame
 * file may lack the temperature and the particles that the scene's view needs. */
#include <math.h>

#include "app/cli/pictures.h"
#include "app/cli/view/recorder.h"

/* Small enough for software OpenGL to draw the whole GIF in a few seconds. */
enum { WIDTH = 400, HEIGHT = 360, MAX_INTERVALS = 30 };
static const double MIN_FPS = 10; /* so a longer run becomes a time-lapse */

static MoviePlan plan_of(const Job *job) {
    const double every = fmax(ceil((double)job->last_frame / MAX_INTERVALS), 1);
    return (MoviePlan){.width = WIDTH,
                       .height = HEIGHT,
                       .fps = fmax(job->info->fps / every, MIN_FPS),
                       .last = job->last_frame,
                       .every = (int64_t)every,
                       .overwrite = job->options->overwrite,
                       .inputs = job->info->inputs};
}

/* A run that did not converge still keeps its frames, and so also gets its picture. */
static bool has_failed(const WispError *error) {
    return error->status != WISP_OK && error->status != WISP_NOT_CONVERGED;
}

/* Completes the job, whether or not the GIF can be made. Returns whether it was. */
static bool complete_with_gif(Recorder *r, const char *name, WispError *error) {
    Job *job = r->source.job;
    const MoviePlan plan = plan_of(job);
    WispError no_gif = {0};
    Movie *gif = movie_open(name, &plan, &no_gif);
    int64_t frame = 0;
    while (gif && frame <= plan.last && recorder_seek(r, frame, error) &&
           recorder_add_picture(r, gif, &no_gif))
        frame = movie_next_index(frame, plan.every, plan.last);
    job_complete(job, error);
    if (has_failed(error))
        error_pass(&no_gif, error);
    return movie_close(gif, &no_gif) && no_gif.status == WISP_OK && r->pictures > 0;
}

static bool save_png(Recorder *r, const char *name, WispError *error) {
    const MoviePlan plan = plan_of(r->source.job);
    Movie *png = movie_open(name, &plan, error);
    const bool added = png && recorder_add_picture(r, png, error);
    return movie_close(png, error) && added;
}

const char *demo_complete_with_picture(Job *job, const char *gif, const char *png,
                                       WispError *no_picture, WispError *error) {
    Recorder r = {.source.job = job};
    const char *picture = NULL;
    if (recorder_open(&r, WIDTH, HEIGHT, PIXELS_RGB, no_picture)) {
        r.source.is_draft = context_is_software();
        source_update_scene(&r.source);
        if (complete_with_gif(&r, gif, error))
            picture = gif;
        r.source.is_draft = false; /* one picture can afford full quality */
        if (!picture && !has_failed(error) && save_png(&r, png, no_picture))
            picture = png;
    } else {
        job_complete(job, error);
    }
    recorder_close(&r);
    return picture;
}
