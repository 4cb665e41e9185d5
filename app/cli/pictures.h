/* What the subcommands need of cli/view/, which a build with WISP_VIEW off replaces by no_view.c.
 */
#ifndef WISP_APP_CLI_PICTURES_H
#define WISP_APP_CLI_PICTURES_H

#include "app/cli/job.h"

/* Each takes a job that has read its scene, and does the rest of it in a window. Where there is no
 * display it does nothing else but give false, with the reason in `no_window`. */
bool window_run_demo(Job *job, WispError *no_window, WispError *error);
bool window_run_job(Job *job, WispError *no_window, WispError *error);

#endif
