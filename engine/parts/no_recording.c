/* For an engine that plays a recording by making its launches again. */
#include "engine/recording.h"

Recording pool_recording(Engine *e, Pool *pool, RecordedWork *work) {
    (void)e, (void)pool;
    return (Recording){work, NULL};
}

void recording_play(Engine *e, Recording recording, const void *self) {
    recording.work(e, self);
}
