#include <math.h>
#include <unistd.h>

#include "base/text.h"
#include "cli/commands.h"
#include "cli/live.h"

static const double SECONDS_WITH_NO_DISPLAY = 3;

static Phrase unused_file_name(void) {
    Phrase name = {"wisp-demo.h5"};
    for (int n = 2; access(name.text, F_OK) == 0; n++)
        text_format(name.text, sizeof name.text, "wisp-demo-%d.h5", n);
    return name;
}

static void demo_to_file(Job *job, const char *why, WispError *error) {
    const Phrase output = job->options->overwrite ? (Phrase){"wisp-demo.h5"} : unused_file_name();
    if (!options_set_key(job->options, "time.frames"))
        job->last_frame =
            (int64_t)fmin((double)job->last_frame, ceil(SECONDS_WITH_NO_DISPLAY * job->info->fps));
    if (!job_start(job, output.text, error))
        return;
    console_note(job->options, "%s, so the demo goes to %s", why, output.text);
    while (job_advance(job, error))
        continue;
    job_finish(job, error);
}

static void demo_in_window(Job *job, Window *window, WispError *error) {
    if (!options_set_key(job->options, "time.frames"))
        job->last_frame = INT64_MAX;
    if (!job_start(job, NULL, error))
        return;
    job->bar.hidden = true;
    console_note(job->options, "drag to orbit, scroll to zoom, Esc to quit");
    live_watch(job, window, true, error);
    job_finish(job, error);
}

void command_demo(const Options *options, WispError *error) {
    Job job;
    if (job_open(&job, options, options->argument_count ? options->arguments[0] : "plume", error)) {
        WispError no_window = {0};
        Window *window = live_open_window(&job, &no_window);
        if (window)
            demo_in_window(&job, window, error);
        else if (no_window.status == WISP_UNAVAILABLE)
            demo_to_file(&job, no_window.message, error);
        else
            error_pass(error, &no_window);
        window_close(window);
    }
    job_close(&job);
}
