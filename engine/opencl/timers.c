/* Timers by markers in the queue, which the host reads only when it collects them. */
#include "engine/opencl/opencl.h"

static double seconds_at(Engine *e, const ClMark *mark, const ClMark *since) {
    cl_ulong now = 0, then = 0; /* ns */
    CL_CALL(e, clGetEventProfilingInfo, mark->event, CL_PROFILING_COMMAND_END, sizeof now, &now,
            NULL);
    CL_CALL(e, clGetEventProfilingInfo, since->event, CL_PROFILING_COMMAND_END, sizeof then, &then,
            NULL);
    return now > then ? 1e-9 * (double)(now - then) : 0;
}

/* Adds the time between consecutive marks to their timers, and keeps only the last mark. */
static void accumulate_timers(Engine *e) {
    if (e->mark_count == 0)
        return;
    const ClMark last = e->marks[--e->mark_count];
    engine_synchronize(e);
    for (const ClMark *mark = e->marks; mark < e->marks + e->mark_count; mark++)
        if (mark->timer != ENGINE_NO_TIMER)
            e->seconds[mark->timer] += seconds_at(e, mark + 1, mark);
    cl_release_marks(e);
    e->marks[e->mark_count++] = last;
}

void cl_release_marks(Engine *e) {
    while (e->mark_count > 0)
        clReleaseEvent(e->marks[--e->mark_count].event);
}

static void add_mark(Engine *e, int timer) {
    if (e->mark_count == CL_MARKS)
        accumulate_timers(e);
    cl_event event = NULL;
    if (CL_CALL(e, clEnqueueMarkerWithWaitList, e->queue, 0, NULL, &event))
        e->marks[e->mark_count++] = (ClMark){event, timer};
}

void engine_charge(Engine *e, int timer) {
    if (e->mark_count == 0 || timer != e->marks[e->mark_count - 1].timer)
        add_mark(e, timer);
}

void engine_collect_timers(Engine *e, double seconds[ENGINE_TIMERS]) {
    if (e->mark_count > 0)
        add_mark(e, e->marks[e->mark_count - 1].timer);
    accumulate_timers(e);
    for (int timer = 0; timer < ENGINE_TIMERS; timer++)
        seconds[timer] += e->seconds[timer];
    memset(e->seconds, 0, sizeof e->seconds);
}
