/* A thread that works off a bounded queue in order, so that its memory never grows. */
#ifndef WISP_BASE_WORKER_H
#define WISP_BASE_WORKER_H

#include "base/error.h"

typedef struct Worker Worker;

/* Runs on the worker's thread. After its first failure, later slots are dropped. */
typedef bool WorkerTask(void *owner, void *slot, WispError *error);

Worker *worker_start(int slots, int64_t slot_bytes, WorkerTask *task, void *owner,
                     WispError *error);

/* Waits for a slot to fill. NULL, with the task's failure, once there was one. */
void *worker_slot(Worker *w, WispError *error);
void worker_submit(Worker *w);

/* For the task: if no slot has come by this time of the clock, it is called with NULL. */
void worker_set_alarm(Worker *w, double time);

/* Waits for all that was submitted, and cancels the alarm. Until the next submit, what the task
 * uses is the caller's. */
bool worker_drain(Worker *w, WispError *error);

/* The same, and ends it. Takes NULL. */
bool worker_stop(Worker *w, WispError *error);

#endif
