/* Many small launches that never change, which an engine may record once and start as one. */
#ifndef WISP_ENGINE_RECORDING_H
#define WISP_ENGINE_RECORDING_H

#include "engine/array.h"

/* Only LAUNCH and REDUCE, with the same arguments at every call. */
typedef void RecordedWork(Engine *e, const void *self);

typedef struct {
    RecordedWork *work;
    struct RecordingPlan *plan; /* the engine's own, if it records */
} Recording;

/* Does not run the work. */
Recording pool_recording(Engine *e, Pool *pool, RecordedWork *work, const void *self);

/* The same as work(e, self). */
void recording_play(Engine *e, Recording recording, const void *self);

#endif
