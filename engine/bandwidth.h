#ifndef WISP_ENGINE_BANDWIDTH_H
#define WISP_ENGINE_BANDWIDTH_H

#include "engine/engine.h"

/* Bytes a second, reads and writes together, at the best of a copy and a dot product of two arrays
 * of `bytes` each. NaN after a failure. */
double engine_bandwidth(Engine *e, int64_t bytes, WispError *error);

#endif
