#include "base/worker.h"

#include <stdlib.h>

#include "base/thread.h"

struct Worker {
    WorkerTask *task;
    void *owner;
    int slots;
    int64_t slot_bytes;
    char *memory;
    pthread_t thread;

    pthread_mutex_t lock; /* of the rest */
    pthread_cond_t changed;
    int64_t submitted, done;
    bool stops;
    WispError failure;
};

static void *slot_at(const Worker *w, int64_t turn) {
    return w->memory + turn % w->slots * w->slot_bytes;
}

static void *work(void *data) {
    Worker *w = data;
    WispError failure = {0};
    pthread_mutex_lock(&w->lock);
    while (!w->stops) {
        if (w->done == w->submitted) {
            pthread_cond_wait(&w->changed, &w->lock);
            continue;
        }
        pthread_mutex_unlock(&w->lock);
        if (failure.status == WISP_OK)
            w->task(w->owner, slot_at(w, w->done), &failure);
        pthread_mutex_lock(&w->lock);
        error_pass(&w->failure, &failure);
        w->done++;
        pthread_cond_broadcast(&w->changed);
    }
    pthread_mutex_unlock(&w->lock);
    return NULL;
}

Worker *worker_start(int slots, int64_t slot_bytes, WorkerTask *task, void *owner,
                     WispError *error) {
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
                      .changed = PTHREAD_COND_INITIALIZER};
        if (thread_start(&w->thread, work, w) == 0)
            return w;
        error_set(error, WISP_FAILED, "cannot start a thread for the output");
    }
    free(memory);
    free(w);
    return NULL;
}

static bool await(Worker *w, int most_waiting, WispError *error) {
    pthread_mutex_lock(&w->lock);
    while (w->submitted - w->done > most_waiting)
        pthread_cond_wait(&w->changed, &w->lock);
    const bool sound = error_pass(error, &w->failure);
    pthread_mutex_unlock(&w->lock);
    return sound;
}

void *worker_slot(Worker *w, WispError *error) {
    return await(w, w->slots - 1, error) ? slot_at(w, w->submitted) : NULL;
}

void worker_submit(Worker *w) {
    pthread_mutex_lock(&w->lock);
    w->submitted++;
    pthread_cond_broadcast(&w->changed);
    pthread_mutex_unlock(&w->lock);
}

bool worker_drain(Worker *w, WispError *error) {
    return await(w, 0, error);
}

bool worker_stop(Worker *w, WispError *error) {
    if (!w)
        return true;
    const bool sound = worker_drain(w, error);
    pthread_mutex_lock(&w->lock);
    w->stops = true;
    pthread_cond_broadcast(&w->changed);
    pthread_mutex_unlock(&w->lock);
    pthread_join(w->thread, NULL);
    free(w->memory);
    free(w);
    return sound;
}
