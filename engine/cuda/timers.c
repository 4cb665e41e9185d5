/* Timers by events in the stream, which the host reads only when it collects them. */
#include "engine/cuda/gpu.h"

/* Adds the time between consecutive marks to their timers. The last mark becomes the first. */
static void accumulate_timers(Engine *e) {
    GpuMark *last = &e->marks[e->mark_count - 1];
    GPU_CALL(e, cudaEventSynchronize, last->event);
    for (const GpuMark *mark = e->marks; mark < last; mark++) {
        float milliseconds = 0;
        if (mark->timer != ENGINE_NO_TIMER &&
            GPU_CALL(e, cudaEventElapsedTime, &milliseconds, mark->event, mark[1].event))
            e->seconds[mark->timer] += 1e-3 * (double)milliseconds;
    }
    const GpuMark first = e->marks[0];
    e->marks[0] = *last;
    *last = first;
    e->mark_count = 1;
}

static int current_timer(const Engine *e) {
    return e->mark_count > 0 ? e->marks[e->mark_count - 1].timer : ENGINE_NO_TIMER;
}

static void add_mark(Engine *e, int timer) {
    if (e->mark_count == GPU_MARKS)
        accumulate_timers(e);
    GpuMark *mark = &e->marks[e->mark_count++];
    mark->timer = timer;
    GPU_CALL(e, cudaEventRecord, mark->event, e->stream);
}

void engine_charge(Engine *e, int timer) {
    if (timer != current_timer(e))
        add_mark(e, timer);
}

void engine_collect_timers(Engine *e, double seconds[ENGINE_TIMERS]) {
    add_mark(e, current_timer(e));
    accumulate_timers(e);
    for (int timer = 0; timer < ENGINE_TIMERS; timer++) {
        seconds[timer] += e->seconds[timer];
        e->seconds[timer] = 0;
    }
}
