#include <stdlib.h>

#include "base/system.h"
#include "engine/binding.h"

struct MyEngine {
    EngineState state;
};

int engine_device_count(WispError *error) {
    return 1;
}

Engine *engine_create(int device, int threads, WispError *error) {
    return error_calloc(error, 1, sizeof(Engine));
}

void engine_destroy(Engine *e) {
    if (e)
        array_free(e, &e->state.workspace);
    free(e);
}

int64_t engine_free_bytes(Engine *e) {
    return host_free_bytes();
}

void engine_describe(Engine *e, WispEngineInfo *info) {
    *info = (WispEngineInfo){
        .device = "plain loops", .precision = REAL_PRECISION, .free_bytes = engine_free_bytes(e)};
}

/* Its work is done when a call returns, and it times nothing. */
void engine_synchronize(Engine *e) {}
void engine_charge(Engine *e, int timer) {}
void engine_collect_timers(Engine *e, double seconds[ENGINE_TIMERS]) {}
