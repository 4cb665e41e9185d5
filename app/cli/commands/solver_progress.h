/* Shows on standard error what a long solve or eigenvalue search is doing. It has a thread of its
 * own, since a factorisation does not report while it runs. */
#ifndef WISP_APP_CLI_COMMANDS_SOLVER_PROGRESS_H
#define WISP_APP_CLI_COMMANDS_SOLVER_PROGRESS_H

#include <pthread.h>

#include "app/cli/console.h"

typedef struct {
    WispEngine *engine;
    ProgressBar bar;
    pthread_t thread;
    pthread_mutex_t lock; /* of the members below */
    pthread_cond_t wake;
    bool is_running;
    WispAttempt latest;
} SolverProgress;

void solver_progress_start(SolverProgress *p, const Options *options, WispEngine *engine);
void solver_progress_stop(SolverProgress *p);

#endif
