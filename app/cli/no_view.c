/* Replaces app/cli/view/ in a build without the graphics libraries. */
#include "app/cli/commands/commands.h"
#include "app/cli/pictures.h"

static bool refuse(const char *what, WispError *error) {
    return error_set(error, WISP_UNAVAILABLE,
                     "there is no %s in this wisp, which was built with -DWISP_VIEW=OFF", what);
}

bool window_run_demo(Job *job, WispError *no_window, WispError *error) {
    (void)job, (void)error;
    return refuse("display", no_window);
}

bool window_run_job(Job *job, WispError *no_window, WispError *error) {
    return window_run_demo(job, no_window, error);
}

const char *demo_complete_with_picture(Job *job, const char *gif, const char *png,
                                       WispError *no_picture, WispError *error) {
    (void)gif, (void)png;
    refuse("renderer", no_picture);
    job_complete(job, error);
    return NULL;
}

void command_view(const Options *options, WispError *error) {
    (void)options;
    refuse("display", error);
}

void command_render(const Options *options, WispError *error) {
    (void)options;
    refuse("renderer", error);
}
