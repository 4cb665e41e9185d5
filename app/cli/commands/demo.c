#include <math.h>
#include <unistd.h>

#include "app/cli/commands/commands.h"
#include "app/cli/pictures.h"
#include "base/text.h"

static const double SECONDS_WITH_NO_DISPLAY = 3;

static Phrase unused_file_name(void) {
    Phrase name = {"wisp-demo.h5"};
    for (int n = 2; access(name.text, F_OK) == 0; n++)
        text_format(name.text, sizeof name.text, "wisp-demo-%d.h5", n);
    return name;
}

static void demo_to_file(Job *job, const char *why, WispError *error) {
    const Phrase output = job->options->overwrite ? (Phrase){"wisp-demo.h5"} : unused_file_name();
    if (!options_sets_key(job->options, "time.frames"))
        job->last_frame =
            (int64_t)fmin((double)job->last_frame, ceil(SECONDS_WITH_NO_DISPLAY * job->info->fps));
    if (!job_open_engine(job, job->options->threads, error) || !job_start(job, output.text, error))
        return;
    console_note(job->options, "%s, so the demo goes to %s; 'wisp render' makes pictures of it",
                 why, output.text);
    job_complete(job, error);
}

void command_demo(const Options *options, WispError *error) {
    Job job;
    WispError no_window = {0};
    if (job_read(&job, options, options->argument_count ? options->arguments[0] : "plume", error) &&
        !window_run_demo(&job, &no_window, error))
        demo_to_file(&job, no_window.message, error);
    job_close(&job);
}
