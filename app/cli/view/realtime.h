/* Chooses a resolution at which a scene runs in real time. */
#ifndef WISP_APP_CLI_VIEW_REALTIME_H
#define WISP_APP_CLI_VIEW_REALTIME_H

#include "app/cli/job.h"

/* Replaces the job's scene by the finest version that its engine runs in real time, as predicted by
 * short trial runs. The particles are reduced if they alone would be too slow. If the trials fail,
 * the scene stays unchanged, so that the real run reports the error. */
void realtime_fit(Job *job);

#endif
