#include "engine/runtime/runtime.h"

#include <stdlib.h>

#include "engine/binding.h"

Runtime *runtime_create(Engine *e, WispError *error) {
    Runtime *r = error_calloc(error, 1, sizeof *r);
    if (r)
        *r = (Runtime){e, .most_spare_bytes = engine_free_bytes(e) / 4};
    return r;
}

void runtime_destroy(Runtime *r) {
    if (!r)
        return;
    runtime_trim(r);
    pool_free(r->e, &r->kernels);
    free(r);
}

WispMemoryInfo runtime_describe(Engine *e) {
    const EngineState *state = (const EngineState *)e;
    const WispMemoryKind kind = state->memory_kind == MEMORY_HOST   ? WISP_MEMORY_HOST
                                : state->memory_kind == MEMORY_CUDA ? WISP_MEMORY_CUDA
                                                                    : WISP_MEMORY_OPAQUE;
    return (WispMemoryInfo){kind, (uintptr_t)state->stream, sizeof(Wide)};
}

/* Sizes are rounded up, so that all small results share their blocks. */
static int64_t block_bytes(int64_t bytes) {
    enum { GRAIN = 256 };
    return bytes > INT64_MAX / 2 ? bytes : (bytes + !bytes + GRAIN - 1) / GRAIN * GRAIN;
}

static Array take_spare(Runtime *r, int n) {
    const Array block = r->spares[n];
    memmove(r->spares + n, r->spares + n + 1, (size_t)(--r->spare_count - n) * sizeof block);
    r->spare_bytes -= block.count;
    return block;
}

static void release_oldest(Runtime *r) {
    Array block = take_spare(r, 0);
    array_free(r->e, &block);
}

void runtime_trim(Runtime *r) {
    while (r->spare_count > 0)
        release_oldest(r);
    for (KeptPlan *plan = r->plans; plan < r->plans + RUNTIME_PLANS; plan++) {
        pool_free(r->e, &plan->pool);
        *plan = (KeptPlan){0};
    }
}

WispAddress runtime_allocate(Runtime *r, int64_t bytes, WispError *error) {
    const int64_t size = bytes < 0 ? bytes : block_bytes(bytes);
    if (!runtime_ok(r, error))
        return 0;
    for (int n = r->spare_count - 1; n >= 0; n--)
        if (r->spares[n].count == size)
            return (WispAddress)take_spare(r, n).view.address;
    Array block = array_try_new(r->e, size, 1, &(WispError){0});
    if (!block.view.address) {
        runtime_trim(r);
        block = array_try_new(r->e, size, 1, error);
    }
    runtime_ok(r, error);
    return (WispAddress)block.view.address;
}

void runtime_free(Runtime *r, WispAddress address, int64_t bytes) {
    if (r->spare_count == RUNTIME_SPARE_BLOCKS)
        release_oldest(r);
    r->spares[r->spare_count++] = (Array){view_of_address(address), block_bytes(bytes), 1};
    r->spare_bytes += block_bytes(bytes);
    while (r->spare_bytes > r->most_spare_bytes)
        release_oldest(r);
}

bool runtime_upload(Runtime *r, WispAddress to, const void *from, int64_t bytes, WispError *error) {
    array_upload(r->e, (Array){view_of_address(to), bytes, 1}, from);
    return runtime_ok(r, error);
}

bool runtime_download(Runtime *r, void *to, WispAddress from, int64_t bytes, WispError *error) {
    array_download(r->e, to, (Array){view_of_address(from), bytes, 1});
    return runtime_ok(r, error);
}

bool runtime_synchronize(Runtime *r, WispError *error) {
    engine_synchronize(r->e);
    return runtime_ok(r, error);
}

/* A device that has failed may have lost any work, and the other ranks have heard of any error. */
bool runtime_recover(Engine *e) {
    EngineState *state = (EngineState *)e;
    const bool is_lost = state->error.status == WISP_FAILED && !state->has_met_interrupt;
    if (is_lost || state->communicator)
        return engine_ok(e);
    __atomic_store_n(&state->is_interrupted, 0, __ATOMIC_RELAXED);
    state->has_met_interrupt = false;
    state->error = (WispError){0};
    return true;
}
