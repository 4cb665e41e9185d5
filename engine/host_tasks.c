#include "engine/binding.h"
#include "engine/host/threads.h"
#include "engine/ranks.h"

int host_task_threads(const Engine *e) {
    const int own = ((const EngineState *)e)->host_threads;
    const Communicator *ranks = engine_communicator(e);
    return own > 0 ? own : ranks ? ranks->cores : host_default_threads();
}

void host_tasks_limit(Engine *e, int threads) {
    ((EngineState *)e)->host_threads = threads;
}

void host_tasks_run(Engine *e, int count, HostTask *task, const void *context) {
    const EngineState *state = (const EngineState *)e;
    if (!engine_may_launch(e, "on the host", 0, 1))
        return;
    if (state->run_host_tasks)
        state->run_host_tasks(e, count, task, context);
    else
        host_threads_run(host_task_threads(e), count, task, context);
}

typedef struct {
    int64_t count;
    int parts;
    HostRangeTask *task;
    const void *context;
} Ranges;

static void run_range(const void *context, int part) {
    const Ranges *r = context;
    r->task(r->context, r->count * part / r->parts, r->count * (part + 1) / r->parts, part);
}

void host_ranges_run(Engine *e, int64_t count, HostRangeTask *task, const void *context) {
    enum { LEAST = 2048 }; /* a shorter range is not worth a thread */
    const int64_t parts = count / LEAST + 1;
    const Ranges r = {count, parts < HOST_RANGES ? (int)parts : HOST_RANGES, task, context};
    host_tasks_run(e, r.parts, run_range, &r);
}
