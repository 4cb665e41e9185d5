#include "cli/commands.h"
#include "cli/live.h"

void command_run(const Options *options, WispError *error) {
    Job job;
    Window *window = NULL;
    if (job_open(&job, options, options->arguments[0], error) &&
        (!options->view || (window = live_open_window(&job, error))) &&
        job_start(&job, options->output, error)) {
        if (window)
            live_watch(&job, window, false, error);
        while (error->status == WISP_OK &&
               job_advance(&job, error)) /* closing it ends only the view */
            continue;
        job_finish(&job, error);
    }
    window_close(window);
    job_close(&job);
}
