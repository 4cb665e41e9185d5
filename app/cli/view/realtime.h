/* Chooses a resolution at which a scene runs in real time. */
#ifndef WISP_APP_CLI_VIEW_REALTIME_H
#define WISP_APP_CLI_VIEW_REALTIME_H

#include "app/cli/job.h"
#include "base/text.h"

/* The values that were chosen. With a count of 0 there are none. */
typedef struct {
    int count;
    ShortText values[3]; /* the resolution, and the particles' count and rate */
} RealtimeFit;

/* Replaces the job's scene by the finest version that its engine runs in real time, as predicted by
 * short trial runs. The particles are reduced if they alone would be too slow. If the trials fail,
 * the scene stays unchanged, so that the real run reports the error. */
RealtimeFit realtime_fit(Job *job);

/* Loads the job's scene again, with an earlier fit. */
WispScene *realtime_load(const Job *job, const RealtimeFit *fit, WispError *error);

#endif
