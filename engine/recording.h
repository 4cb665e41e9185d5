/* A fixed sequence of small launches, which an engine may record once and replay, as a CUDA
 * graph. */
#ifndef WISP_ENGINE_RECORDING_H
#define WISP_ENGINE_RECORDING_H

#include "engine/array.h"

/* The work may only call LAUNCH and REDUCE, with the same arguments every time. */
typedef void RecordedWork(Engine *e, const void *self);

typedef struct {
    RecordedWork *work;
    struct RecordingPlan *plan; /* the engine's own, if it records */
} Recording;

/* Records the work without running it. */
Recording pool_recording(Engine *e, Pool *pool, RecordedWork *work, const void *self);

/* The same as work(e, self). */
void recording_play(Engine *e, Recording recording, const void *self);

#endif
