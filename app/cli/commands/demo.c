/* wisp demo: shows a scene in a window, or with no display writes its frames and a picture. */
#include <math.h>
#include <stdio.h>

#include "app/cli/commands/commands.h"
#include "app/cli/json.h"
#include "app/cli/pictures.h"
#include "base/output_file.h"
#include "base/text.h"

static const double SECONDS_WITH_NO_DISPLAY = 3;

/* Number 1 is wisp-demo.EXTENSION, number 2 is wisp-demo-2.EXTENSION, and so on. */
static ShortText file_name(int number, const char *extension) {
    ShortText name = {"wisp-demo"};
    if (number > 1)
        text_append(name.text, sizeof name.text, "-%d", number);
    text_append(name.text, sizeof name.text, ".%s", extension);
    return name;
}

/* The first number, from `number` on, whose file may be written. */
static int free_number(const Options *options, int number, const char *extension) {
    while (!options->overwrite && path_exists(file_name(number, extension).text))
        number++;
    return number;
}

/* A frame file's name is also taken if only a sidecar or a checkpoint is left of it. */
static int free_run_number(const Options *options) {
    static const char *const extensions[] = {"h5", "xdmf", "checkpoint.h5"};
    int number = 1;
    for (int before = 0; before != number;) {
        before = number;
        for (int n = 0; n < COUNT_OF(extensions); n++)
            number = free_number(options, number, extensions[n]);
    }
    return number;
}

/* The picture has the frame file's number, unless that name is taken. */
static void complete_with_picture(Job *job, int number, WispError *error) {
    const Options *options = job->options;
    const ShortText gif = file_name(free_number(options, number, "gif"), "gif");
    const ShortText png = file_name(free_number(options, number, "png"), "png");
    WispError no_picture = {0};
    const char *picture = demo_complete_with_picture(job, gif.text, png.text, &no_picture, error);
    if (picture && options->json)
        json_text("picture", picture);
    else if (picture)
        printf("the picture is in %s\n", picture);
    else if (no_picture.status != WISP_OK)
        console_note(options, "no picture was made: %s", no_picture.message);
}

static void demo_to_file(Job *job, const char *why, WispError *error) {
    const int number = free_run_number(job->options);
    const ShortText output = file_name(number, "h5");
    if (!options_sets_key(job->options, "time.frames"))
        job->last_frame =
            (int64_t)fmin((double)job->last_frame, ceil(SECONDS_WITH_NO_DISPLAY * job->info->fps));
    if (!job_open_engine(job, job->options->threads, error) || !job_start(job, output.text, error))
        return;
    console_note(job->options, "%s, so the demo goes to %s", why, output.text);
    complete_with_picture(job, number, error);
}

void command_demo(const Options *options, WispError *error) {
    Job job;
    WispError no_window = {0};
    if (job_read(&job, options, options->argument_count ? options->arguments[0] : "plume", error) &&
        !window_run_demo(&job, &no_window, error))
        demo_to_file(&job, no_window.message, error);
    job_close(&job);
}
