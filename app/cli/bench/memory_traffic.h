/* The least bytes that each phase of a smoke step moves, by the model of docs/commands.md: a whole
 * field counts once for each sweep in which the method reads it, and once where it writes it. */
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
