/* The window's main loop, for `wisp demo`, `wisp run --view` and `wisp view`. */
#include <stdlib.h>

#include "app/cli/commands/commands.h"
#include "app/cli/json.h"
#include "app/cli/pictures.h"
#include "app/cli/view/producer.h"
#include "base/platform.h"
#include "base/rate.h"
#include "base/text.h"
#include "render/ui/viewer.h"
#include "render/volume/volume_textures.h"

typedef struct {
    Source source;
    Tuning tuning;
    Viewer *viewer;
    double seconds; /* from the first picture to the last */
} Live;

/* Software OpenGL gets half of the cores, up to 8. Mesa reads LP_NUM_THREADS when it starts, and
 * with 0 draws on the window's own thread. */
static int drawing_cores(void) {
    const int half = platform_cores() / 2;
    return half < 8 ? half : 8;
}

static bool live_open(Live *live, ViewerKind kind, WispError *no_window) {
    const bool user_set_threads = getenv("LP_NUM_THREADS");
    setenv("LP_NUM_THREADS", text_of_number(drawing_cores() > 1 ? drawing_cores() : 0).text, 0);
    live->viewer = viewer_open(kind, no_window);
    if (!live->viewer && !user_set_threads)
        unsetenv("LP_NUM_THREADS"); /* offscreen drawing takes turns with the simulation */
    if (!live->viewer)
        return false;
    live->tuning.source = &live->source;
    live->source.is_live = true;
    live->source.is_draft = context_is_software();
    live->source.max_cells = volume_textures_max_cells();
    return true;
}

static void live_close(Live *live) {
    tuning_close(&live->tuning);
    source_close(&live->source);
    viewer_close(live->viewer);
}

static bool show_newest(Live *live, Producer *producer, int *view_version, Caption *caption,
                        WispError *error) {
    const TripleBufferSlot *newest = triple_buffer_acquire(&producer->snapshots);
    if (!newest)
        return true;
    if (newest->view_version != *view_version)
        viewer_set_view(live->viewer, &newest->view, &newest->numbers, &newest->snapshot.contents);
    *view_version = newest->view_version;
    caption->position = newest->position;
    return viewer_show(live->viewer, &newest->snapshot, error);
}

/* Runs the window until it is closed or the producer ends. Meanwhile the producer owns the
 * source. */
static void watch(Live *live, bool paced, bool paused, WispError *error) {
    const Job *job = live->source.job;
    const WispEngineInfo *engine = wisp_engine_info(job->engine);
    FILE *out = job->options->json ? stderr : stdout;
    ProducerStatus status = {0};
    Caption caption = {job->name, live->source.frames ? NULL : engine->name, engine->device,
                       .error_text = status.error_text};
    UserRequests requests = {.paused = paused};
    Producer producer;
    source_update_scene(&live->source);
    viewer_pause(live->viewer, paused);
    if (!producer_start(&producer, &live->tuning, viewer_window(live->viewer), paced, requests,
                        error))
        return;
    const double started = clock_seconds();
    Rate steps = {0};
    for (int view_version = 0; !requests.quit && !status.ended && !console_signal() &&
                               show_newest(live, &producer, &view_version, &caption, error) &&
                               viewer_draw(live->viewer, &caption, out, error);) {
        requests = viewer_process_input(live->viewer);
        producer_exchange(&producer, &requests, &status);
        caption.steps_per_second =
            requests.paused ? 0 : rate_of_count(&steps, (double)status.steps);
        if (*status.note)
            viewer_note(live->viewer, status.note);
    }
    live->seconds = clock_seconds() - started;
    window_hide(viewer_window(live->viewer));
    producer_stop(&producer, error);
}

static void json_view(const Live *live) {
    if (!json_is_open())
        return;
    json_number("pictures", (double)viewer_pictures(live->viewer));
    json_number("watched_seconds", live->seconds);
    json_text("handover", live->source.uses_interop ? "interop" : "copy");
}

/* Leaves cores for software OpenGL: a simulation thread that shared one would hold up all the
 * others. */
static int demo_threads(const Live *live) {
    const int asked = live->source.job->options->threads;
    return asked || !live->source.is_draft || getenv("OMP_NUM_THREADS")
               ? asked
               : platform_cores() - drawing_cores();
}

/* Whether the user chose the resolution, by a flag or in a scene file. That of a built-in scene is
 * meant for offline pictures, and does not count. */
static bool resolution_is_chosen(const Job *job) {
    return options_sets_key(job->options, "domain.resolution") ||
           options_sets_key(job->options, "domain") ||
           (job->info->gives_resolution && file_watch(job->name).read.st_nlink > 0);
}

bool window_run_demo(Job *job, WispError *no_window, WispError *error) {
    Live live = {.source.job = job};
    if (!live_open(&live, VIEWER_OF_DEMO, no_window))
        return false;
    live.tuning.is_fitted_again = true;
    job->is_endless = !options_sets_key(job->options, "time.frames");
    if (job_open_engine(job, demo_threads(&live), error)) {
        if (tuning_open(&live.tuning, !resolution_is_chosen(job), error) &&
            volume_textures_check_grid(&job->info->output_grid, live.source.max_cells, error) &&
            job_start(job, NULL, error)) {
            job->bar.hidden = true;
            console_note(job->options, "drag to orbit, right-drag to stir, H for the keys");
            watch(&live, true, false, error);
            job_finish(job, error);
            json_view(&live);
        }
    }
    live_close(&live);
    return true;
}

/* Closing the window ends only the view. */
bool window_run_job(Job *job, WispError *no_window, WispError *error) {
    Live live = {.source.job = job};
    if (!live_open(&live, VIEWER_OF_RUN, no_window))
        return false;
    if (job_open_engine(job, job->options->threads, error) &&
        tuning_open(&live.tuning, false, error) &&
        volume_textures_check_grid(&job->info->output_grid, live.source.max_cells, error) &&
        job_start(job, job->options->output, error)) {
        watch(&live, false, false, error);
        job_complete(job, error);
        json_view(&live);
    }
    live_close(&live);
    return true;
}

static bool open_player(Live *live, const Options *options, WispError *error) {
    Source *s = &live->source;
    WispError no_window = {0};
    if (!source_open_frames(s, options, options->arguments[0], error) ||
        (options->frame != NO_FRAME &&
         !wisp_frames_find(s->frames, options->frame, &s->record, error)))
        return false;
    if (!live_open(live, VIEWER_OF_FILE, &no_window))
        return error_set(error, no_window.status, "%s; 'wisp render' needs no display",
                         no_window.message);
    return job_open_engine(s->job, options->threads, error) &&
           tuning_open(&live->tuning, false, error) &&
           volume_textures_check_grid(&s->job->info->output_grid, s->max_cells, error);
}

void command_view(const Options *options, WispError *error) {
    Job job;
    Live live = {.source.job = &job};
    if (open_player(&live, options, error)) {
        console_catch_signals();
        watch(&live, true, options->frame != NO_FRAME, error);
        if (options->json && error->status == WISP_OK) {
            json_open_result(wisp_engine_info(job.engine));
            json_grid(&live.source.contents.grid);
            json_view(&live);
        }
    }
    live_close(&live);
    job_close(&job);
}
