#ifndef WISP_APP_CLI_VIEW_REALTIME_H
#define WISP_APP_CLI_VIEW_REALTIME_H

#include "app/cli/job.h"

/* Replaces the job's scene by the finest version of it that its engine keeps up with, as short
 * trials predict. Particles are thinned if they alone would be too slow. A scene that fails its
 * trials stays as it is, to say why when it runs. */
void realtime_fit(Job *job);

#endif
