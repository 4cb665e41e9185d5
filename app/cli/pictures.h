/* What the subcommands need of cli/view/, which a build with WISP_VIEW off replaces by no_view.c.
 */
#ifndef WISP_APP_CLI_PICTURES_H
#define WISP_APP_CLI_PICTURES_H

#include "app/cli/job.h"

/* Each takes a job that has read its scene, and does the rest of it in a window. Where there is no
 * display it does nothing else but give false, with the reason in `no_window`. */
bool window_run_demo(Job *job, WispError *no_window, WispError *error);
bool window_run_job(Job *job, WispError *no_window, WispError *error);

/* Completes a started job as job_complete does, and films it into the file `gif`. Where that cannot
 * be made, as without ffmpeg, it draws the last frame into `png`. Returns the name that it wrote,
 * or NULL. A failure to draw goes to `no_picture`, and does not stop the run. */
const char *demo_complete_with_picture(Job *job, const char *gif, const char *png,
                                       WispError *no_picture, WispError *error);

#endif
