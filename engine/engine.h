/* Engine: the device on which arrays live and kernels run. The build selects the backend.
 *
 * Errors are sticky. After the first one, calls do nothing, scalars read as NaN and freeing still
 * works, so an algorithm checks engine_ok once, at its end. */
#ifndef WISP_ENGINE_ENGINE_H
#define WISP_ENGINE_ENGINE_H

#include "base/error.h"
#include "base/solver_log.h"
#include "engine/view.h"

typedef struct WISP_ENGINE_STRUCT Engine;

#define REAL_PRECISION (WISP_REAL_BITS == 64 ? WISP_F64 : WISP_F32)

/* How many devices there are; 0, with the reason, if the engine cannot run here. */
int engine_device_count(WispError *error);

/* `threads` is the number of host threads, or 0 for all. On failure it returns NULL and sets
 * `error`. */
Engine *engine_create(int device, int threads, WispError *error);
void engine_destroy(Engine *e);

void engine_describe(Engine *e, WispEngineInfo *info);
int64_t engine_free_bytes(Engine *e);

/* Makes later arrays able to spill from the device's memory into the host's, or says that the
 * engine cannot do that. */
bool engine_use_unified_memory(Engine *e, WispError *error);

/* Waits until all the work that was asked for is done. */
void engine_synchronize(Engine *e);

/* Whether each launch and each read costs microseconds, however little it does, as on a GPU. An
 * algorithm should then take fewer of both, even for some more arithmetic. */
bool engine_has_latency(const Engine *e);

/* A hint that allows temporal blocking: an engine may interleave the launches between these two
 * calls layer by layer, while their data is in its cache.
 *
 * Layers lie along k, or along j if the first box has one plane, and the last is next to the first.
 * On that axis a box that ends over two layers before the first one does is taken to be on a grid
 * that is twice as coarse. Points that are m launches and more than m layers apart must not touch
 * the same element, unless both only read it. Only launches and field_wrap_axes may come between
 * the two calls. */
void engine_chain(Engine *e);
void engine_unchain(Engine *e);

bool engine_ok(const Engine *e);
const WispError *engine_error(const Engine *e);

/* Records the engine's first error. `place` is the call or kernel that failed. */
void engine_fail(Engine *e, WispStatus status, const char *place, const char *format, ...)
    PRINTF_LIKE(4, 5);

/* Makes the engine's next launch fail. It is safe to call from any thread, and from a signal
 * handler. */
void engine_interrupt(Engine *e);

/* Where the solvers note what they try, and report their progress. */
SolverLog *engine_log(Engine *e);

/* Unless `condition` holds, fails the engine with the message, under the calling function's name.
 * Evaluates to engine_ok. */
#define ENGINE_REQUIRE(e, condition, ...) \
    ((condition) ? engine_ok(e) : (engine_fail(e, WISP_BAD_INPUT, __func__, __VA_ARGS__), false))

typedef struct {
    int64_t bytes;       /* in arrays that their users have not freed */
    int64_t peak_bytes;  /* with the engine's own workspace */
    int64_t allocations; /* since the engine was created */
} EngineUsage;

EngineUsage engine_usage(const Engine *e);

enum { ENGINE_TIMERS = 8, ENGINE_NO_TIMER = -1 };

/* Attributes the time of all later work to one timer, or to none. It seldom waits for the
 * engine. */
void engine_charge(Engine *e, int timer);

/* Adds each timer to `seconds` and sets it back to zero. */
void engine_collect_timers(Engine *e, double seconds[ENGINE_TIMERS]);

#endif
