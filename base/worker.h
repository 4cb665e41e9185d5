/* A background thread that processes a bounded queue in order, so that its memory never grows. */
#ifndef WISP_BASE_WORKER_H
#define WISP_BASE_WORKER_H

#include "base/error.h"

typedef struct Worker Worker;

/* Processes one slot, on the worker's thread. After its first failure, later slots are dropped. */
typedef bool WorkerTask(void *owner, void *slot, WispError *error);

Worker *worker_start(int slots, int64_t slot_bytes, WorkerTask *task, void *owner,
                     WispError *error);

/* Waits for a free slot, which the caller fills and then submits. Once the task has failed, it
 * returns NULL and the task's error. */
void *worker_slot(Worker *w, WispError *error);
void worker_submit(Worker *w);

/* Called by the task: if no slot has arrived when clock_seconds() reaches `time`, the task is
 * called with a NULL slot. */
void worker_set_alarm(Worker *w, double time);

/* Waits until all submitted slots are processed, and cancels the alarm. The caller may then use the
 * task's data until the next submit. */
bool worker_drain(Worker *w, WispError *error);

/* Drains the worker, ends its thread and frees it. `w` may be NULL. */
bool worker_stop(Worker *w, WispError *error);

#endif
