/* Measures the memory bandwidth of an engine. */
#ifndef WISP_ENGINE_BANDWIDTH_H
#define WISP_ENGINE_BANDWIDTH_H

#include "engine/engine.h"

/* Returns bytes per second, reads and writes together: the faster of a copy and a dot product of
 * two arrays of `bytes` each. Returns NaN after a failure. */
double engine_bandwidth(Engine *e, int64_t bytes, WispError *error);

#endif
