/* The minimum memory traffic of each phase of a smoke step, by the model in docs/commands.md: a
 * whole field counts once for each sweep that reads it, and once for each that writes it. */
#ifndef WISP_APP_CLI_BENCH_MEMORY_TRAFFIC_H
#define WISP_APP_CLI_BENCH_MEMORY_TRAFFIC_H

#include "app/api/wisp.h"

typedef struct {
    const char *unmodelled;         /* what in the scene the model does not cover, or NULL */
    double bytes[WISP_PHASE_COUNT]; /* of the mean step; all NaN if it is not covered */
} MemoryTraffic;

MemoryTraffic memory_traffic_of_step(const WispSceneInfo *scene, WispPrecision precision,
                                     const WispProgress *progress);

#endif
