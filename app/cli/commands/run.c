/* wisp run: simulates a scene, and optionally exports or shows it. */
#include "app/cli/commands/commands.h"
#include "app/cli/pictures.h"

void command_run(const Options *options, WispError *error) {
    Job job = {0};
    WispError no_window = {0};
    if (outputs_check_flags(options, error) &&
        job_read(&job, options, options->arguments[0], error)) {
        if (options->view && !window_run_job(&job, &no_window, error))
            error_set(error, no_window.status, "--view: %s; 'wisp render' needs no display",
                      no_window.message);
        if (!options->view && job_open_engine(&job, options->threads, error) &&
            job_start(&job, options->output, error))
            job_complete(&job, error);
    }
    job_close(&job);
}
