/* A job in a window. The simulation has a thread of its own, so the camera never waits for it. */
#ifndef WISP_CLI_LIVE_H
#define WISP_CLI_LIVE_H

#include "cli/job.h"
#include "render/window.h"

/* A window for what the job's scene has to show. */
Window *live_open_window(const Job *job, WispError *error);

/* Advances the job until it ends or the window is closed; if `paced`, no faster than the clock. */
void live_watch(Job *job, Window *window, bool paced, WispError *error);

#endif
