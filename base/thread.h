/* Starting a thread that receives no signals. */
#ifndef WISP_BASE_THREAD_H
#define WISP_BASE_THREAD_H

#include <pthread.h>
#include <signal.h>

/* As pthread_create, with all signals blocked in the new thread. Signals belong to the calling
 * program, and must not interrupt a write. */
static inline int thread_start(pthread_t *thread, void *(*work)(void *), void *data) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const int cause = pthread_create(thread, NULL, work, data);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return cause;
}

#endif
