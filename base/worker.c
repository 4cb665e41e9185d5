#include "base/worker.h"

#include <math.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/thread.h"

struct Worker {
    WorkerTask *task;
    void *owner;
    int slots;
    int64_t slot_bytes;
    char *memory;
    pthread_t thread;

    pthread_mutex_t lock; /* guards the members below */
    pthread_cond_t changed;
    int64_t submitted, done;
    double alarm;
    bool is_busy, stops;
    WispError failure;
};

static void *slot_at(const Worker *w, int64_t turn) {
    return w->memory + turn % w->slots * w->slot_bytes;
}

/* A fork waits until no task runs, so that the child never inherits a library's lock from one. */
static pthread_rwlock_t fork_gate = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;

static void close_gate(void) {
    pthread_rwlock_wrlock(&fork_gate);
}

static void open_gate(void) {
    pthread_rwlock_unlock(&fork_gate);
}

static void renew_gate(void) {
    fork_gate = (pthread_rwlock_t)PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
}

static void watch_forks(void) {
    pthread_atfork(close_gate, open_gate, renew_gate);
}

static void wait_for_change(Worker *w) {
    if (isinf(w->alarm)) {
        pthread_cond_wait(&w->changed, &w->lock);
        return;
    }
    const double seconds = floor(w->alarm);
    const struct timespec until = {(time_t)seconds, (long)(1e9 * (w->alarm - seconds))};
    pthread_cond_clockwait(&w->changed, &w->lock, CLOCK_MONOTONIC, &until);
}

/* Called with the lock held. It releases the lock while the task runs. */
static void run_task(Worker *w, void *slot) {
    WispError failure = w->failure;
    w->is_busy = true;
    w->alarm = slot ? w->alarm : (double)INFINITY;
    pthread_mutex_unlock(&w->lock);
    pthread_rwlock_rdlock(&fork_gate);
    if (failure.status == WISP_OK)
        w->task(w->owner, slot, &failure);
    pthread_rwlock_unlock(&fork_gate);
    pthread_mutex_lock(&w->lock);
    w->failure = failure;
    w->done += slot != NULL;
    w->is_busy = false;
    pthread_cond_broadcast(&w->changed);
}

static void *work(void *data) {
    Worker *w = data;
    pthread_mutex_lock(&w->lock);
    while (!w->stops)
        if (w->done < w->submitted)
            run_task(w, slot_at(w, w->done));
        else if (clock_seconds() >= w->alarm)
            run_task(w, NULL);
        else
            wait_for_change(w);
    pthread_mutex_unlock(&w->lock);
    return NULL;
}

Worker *worker_start(int slots, int64_t slot_bytes, WorkerTask *task, void *owner,
                     WispError *error) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks);
    const int64_t aligned = (slot_bytes + 63) / 64 * 64;
    Worker *w = error_calloc(error, 1, sizeof *w);
    char *memory = w ? error_calloc(error, slots, aligned) : NULL;
    if (memory) {
        *w = (Worker){task,
                      owner,
                      slots,
                      aligned,
                      memory,
                      .lock = PTHREAD_MUTEX_INITIALIZER,
                      .changed = PTHREAD_COND_INITIALIZER,
                      .alarm = (double)INFINITY};
        if (thread_start(&w->thread, work, w) == 0)
            return w;
        error_set(error, WISP_FAILED, "cannot start a thread for the output");
    }
    free(memory);
    free(w);
    return NULL;
}

void *worker_slot(Worker *w, WispError *error) {
    pthread_mutex_lock(&w->lock);
    while (w->submitted - w->done == w->slots)
        pthread_cond_wait(&w->changed, &w->lock);
    const bool ok = error_pass(error, &w->failure);
    pthread_mutex_unlock(&w->lock);
    return ok ? slot_at(w, w->submitted) : NULL;
}

void worker_set_alarm(Worker *w, double time) {
    pthread_mutex_lock(&w->lock);
    w->alarm = time;
    pthread_mutex_unlock(&w->lock);
}

void worker_submit(Worker *w) {
    pthread_mutex_lock(&w->lock);
    w->submitted++;
    pthread_cond_broadcast(&w->changed);
    pthread_mutex_unlock(&w->lock);
}

bool worker_drain(Worker *w, WispError *error) {
    pthread_mutex_lock(&w->lock);
    while (w->done < w->submitted || w->is_busy)
        pthread_cond_wait(&w->changed, &w->lock);
    w->alarm = (double)INFINITY;
    const bool ok = error_pass(error, &w->failure);
    pthread_mutex_unlock(&w->lock);
    return ok;
}

bool worker_stop(Worker *w, WispError *error) {
    if (!w)
        return true;
    const bool ok = worker_drain(w, error);
    pthread_mutex_lock(&w->lock);
    w->stops = true;
    pthread_cond_broadcast(&w->changed);
    pthread_mutex_unlock(&w->lock);
    pthread_join(w->thread, NULL);
    free(w->memory);
    free(w);
    return ok;
}
