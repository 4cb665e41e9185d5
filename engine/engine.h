/* Engine: where arrays live and kernels run. The build decides which one this is.
 *
 * The first error sticks to the engine. After it calls do nothing, scalars read as NaN and
 * freeing still works, so an algorithm checks engine_ok once, at its end. */
#ifndef WISP_ENGINE_ENGINE_H
#define WISP_ENGINE_ENGINE_H

#include "base/error.h"
#include "engine/view.h"

typedef struct WISP_ENGINE_STRUCT Engine;

#define REAL_PRECISION (WISP_REAL_BITS == 64 ? WISP_F64 : WISP_F32)

/* How many devices there are; 0, with the reason, if the engine cannot run here. */
int engine_device_count(WispError *error);

/* `threads` is the host's share, and 0 means all. Returns NULL with the reason. */
Engine *engine_create(int device, int threads, WispError *error);
void engine_destroy(Engine *e);

void engine_describe(Engine *e, WispEngineInfo *info);
int64_t engine_free_bytes(Engine *e);

/* Waits until all the work that was asked for is done. */
void engine_synchronize(Engine *e);

/* A hint, by which an engine may run the launches between these two layer by layer, while their
 * data is in its cache. The outer axis is k, or j if the first box has one plane. Each box starts
 * at 0 on it, and is as long as the first, or half as long with a point standing for two. No point
 * may touch what another launch's point touches from more than one layer away, unless both only
 * read it. Nothing but launches may come between. */
void engine_chain(Engine *e);
void engine_unchain(Engine *e);

bool engine_ok(const Engine *e);
const WispError *engine_error(const Engine *e);

/* `place` is the call or kernel that failed. */
void engine_fail(Engine *e, WispStatus status, const char *place, const char *format, ...)
    PRINTF_LIKE(4, 5);

/* Makes its next launch fail. Any thread may call this, and so may a signal's handler. */
void engine_interrupt(Engine *e);

/* Fails with the message, in the name of the calling function, unless `condition` holds.
 * Gives whether the engine is still sound. */
#define ENGINE_REQUIRE(e, condition, ...) \
    ((condition) ? engine_ok(e) : (engine_fail(e, WISP_BAD_INPUT, __func__, __VA_ARGS__), false))

typedef struct {
    int64_t bytes;       /* in arrays that their users have not freed */
    int64_t peak_bytes;  /* with the engine's own workspace */
    int64_t allocations; /* ever made */
} EngineUsage;

EngineUsage engine_usage(const Engine *e);

enum { ENGINE_TIMERS = 8, ENGINE_NO_TIMER = -1 };

/* Charges the work from here on to one timer, or to none. It seldom waits for the engine. */
void engine_charge(Engine *e, int timer);

/* Adds each timer to `seconds` and sets it back to zero. */
void engine_collect_timers(Engine *e, double seconds[ENGINE_TIMERS]);

#endif
