/* Work that repeats, as a time step does. An engine may record each run of its launches, and from
 * then on start that run at once, as a CUDA graph. */
#ifndef WISP_ENGINE_RECORDING_H
#define WISP_ENGINE_RECORDING_H

#include "engine/array.h"

/* It may make any call of the engine, and other calls and arguments each time. */
typedef void RecordedWork(Engine *e, const void *self);

typedef struct {
    RecordedWork *work;
    struct RecordingPlan *plan; /* the engine's own, if it records */
} Recording;

Recording pool_recording(Engine *e, Pool *pool, RecordedWork *work);

/* The same as work(e, self). */
void recording_play(Engine *e, Recording recording, const void *self);

#endif
