/* Work on the host that its threads share, such as the setup of a preconditioner. */
#ifndef WISP_ENGINE_HOST_TASKS_H
#define WISP_ENGINE_HOST_TASKS_H

#include "engine/engine.h"

typedef void HostTask(const void *context, int index);

/* By default, as many as the engine has, or else all the cores of this rank. */
int host_task_threads(const Engine *e);
void host_tasks_limit(Engine *e, int threads); /* 0 for that default */

/* Runs the task for each index below `count`, in any order, and waits for all. A task must not call
 * the engine. Denormal numbers may be flushed to zero in it. */
void host_tasks_run(Engine *e, int count, HostTask *task, const void *context);

/* The same for consecutive ranges that cover 0 … count − 1, and depend on `count` alone. `part`
 * numbers them, and is below HOST_RANGES. */
enum { HOST_RANGES = 64 };
typedef void HostRangeTask(const void *context, int64_t first, int64_t end, int part);
void host_ranges_run(Engine *e, int64_t count, HostRangeTask *task, const void *context);

#endif
