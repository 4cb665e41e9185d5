/* Runtime: what an engine keeps for the arrays and kernels of wisp.h. */
#ifndef WISP_ENGINE_RUNTIME_RUNTIME_H
#define WISP_ENGINE_RUNTIME_RUNTIME_H

#include "base/arrays.h"
#include "engine/fft.h"

enum { RUNTIME_SPARE_BLOCKS = 64, RUNTIME_PLANS = 8 };

typedef struct {
    Pool pool;
    Fft fft;
    int64_t last_use;
} KeptPlan;

typedef struct Runtime {
    Engine *e;
    Pool kernels;

    /* Freed blocks, the oldest first. To release one would wait for a device, and a new one costs
     * the CPU its page faults. The engine works in order, so a block may be reused at once. */
    Array spares[RUNTIME_SPARE_BLOCKS];
    int spare_count;
    int64_t spare_bytes, most_spare_bytes;

    KeptPlan plans[RUNTIME_PLANS];
    int64_t transforms;
} Runtime;

Runtime *runtime_create(Engine *e, WispError *error);
void runtime_destroy(Runtime *r);

static inline bool runtime_ok(const Runtime *r, WispError *error) {
    return error_pass(error, engine_error(r->e));
}

static inline View view_of_address(WispAddress address) {
    return (View){(Address)address}; // NOLINT(performance-no-int-to-ptr): it may be a device's
}

/* These implement the wisp_memory calls, wisp_engine_synchronize and wisp_engine_recover. */
WispMemoryInfo runtime_describe(Engine *e);
WispAddress runtime_allocate(Runtime *r, int64_t bytes, WispError *error);
void runtime_free(Runtime *r, WispAddress address, int64_t bytes);
void runtime_trim(Runtime *r);
bool runtime_upload(Runtime *r, WispAddress to, const void *from, int64_t bytes, WispError *error);
bool runtime_download(Runtime *r, void *to, WispAddress from, int64_t bytes, WispError *error);
bool runtime_synchronize(Runtime *r, WispError *error);
bool runtime_recover(Engine *e);

#endif
