/* What the subcommands need from app/cli/view/. With WISP_VIEW off, no_view.c provides it
 * instead. */
#ifndef WISP_APP_CLI_PICTURES_H
#define WISP_APP_CLI_PICTURES_H

#include "app/cli/job.h"

/* Each runs a job, whose scene has been read, to its end in a window. If there is no display it
 * only returns false, with the reason in `no_window`. */
bool window_run_demo(Job *job, WispError *no_window, WispError *error);
bool window_run_job(Job *job, WispError *no_window, WispError *error);

/* Completes a started job as job_complete does, and films it into the file `gif`. Where that cannot
 * be made, as without ffmpeg, it draws the last frame into `png`. Returns the name that it wrote,
 * or NULL. A failure to draw goes to `no_picture`, and does not stop the run. */
const char *demo_complete_with_picture(Job *job, const char *gif, const char *png,
                                       WispError *no_picture, WispError *error);

#endif
