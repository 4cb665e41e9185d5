/* The part of Engine that is the same for all of them. */
#include "engine/binding.h"

const WispError *engine_error(const Engine *e) {
    return &((const EngineState *)e)->error;
}

bool engine_ok(const Engine *e) {
    return engine_error(e)->status == WISP_OK;
}

void engine_fail(Engine *e, WispStatus status, const char *place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    error_set_at(&((EngineState *)e)->error, status, place, format, arguments);
    va_end(arguments);
}

void engine_interrupt(Engine *e) {
    __atomic_store_n(&((EngineState *)e)->is_interrupted, 1, __ATOMIC_RELAXED);
}

SolverLog *engine_log(Engine *e) {
    return &((EngineState *)e)->log;
}

bool engine_has_latency(const Engine *e) {
    return ((const EngineState *)e)->has_latency;
}

bool engine_use_unified_memory(Engine *e, WispError *error) {
    EngineState *state = (EngineState *)e;
    state->has_unified_memory = state->offers_unified_memory;
    return state->has_unified_memory ||
           error_set(error, WISP_UNAVAILABLE,
                     "unified memory needs the CUDA engine, on a system that can page a card's "
                     "memory, as WSL cannot");
}

EngineUsage engine_usage(const Engine *e) {
    const EngineState *state = (const EngineState *)e;
    EngineUsage usage = state->usage;
    usage.bytes -= state->workspace.count;
    return usage;
}

bool engine_may_launch(Engine *e, const char *kernel, int tag, int tags) {
    engine_finish_exchange(e);
    EngineState *state = (EngineState *)e;
    if (engine_ok(e) && __atomic_load_n(&state->is_interrupted, __ATOMIC_RELAXED)) {
        state->has_met_interrupt = true;
        engine_fail(e, WISP_FAILED, kernel, "the engine was interrupted");
    }
    if (tag < 0 || tag >= tags)
        engine_fail(e, WISP_BAD_INPUT, kernel, "its tag is %d, outside 0 to %d", tag, tags - 1);
    return engine_ok(e);
}
