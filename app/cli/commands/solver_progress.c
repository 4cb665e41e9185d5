#include "app/cli/commands/solver_progress.h"

#include <math.h>
#include <time.h>

#include "base/clock.h"
#include "base/text.h"
#include "base/thread.h"

static const double QUIET_SECONDS = 1; /* shorter work shows nothing */

static void note_attempt(void *context, const WispAttempt *attempt) {
    SolverProgress *p = context;
    pthread_mutex_lock(&p->lock);
    p->latest = *attempt;
    pthread_mutex_unlock(&p->lock);
}

static void describe(char *text, size_t size, const WispAttempt *a) {
    text_format(text, size, "%s", *a->method ? a->method : "examining the matrix");
    if (*a->preconditioner)
        text_append(text, size, " with %s", a->preconditioner);
    if (!isnan(a->residual))
        text_append(text, size, ": iteration %d, residual %.1e", a->iterations, a->residual);
    else if (*a->method)
        text_append(text, size, ": %s", *a->details ? a->details : "setting up");
}

static void *show(void *context) {
    SolverProgress *p = context;
    pthread_mutex_lock(&p->lock);
    while (p->is_running) {
        struct timespec until;
        clock_gettime(CLOCK_REALTIME, &until);
        const long nanoseconds = until.tv_nsec + 200000000;
        until =
            (struct timespec){until.tv_sec + nanoseconds / 1000000000, nanoseconds % 1000000000};
        pthread_cond_timedwait(&p->wake, &p->lock, &until);
        char text[300];
        describe(text, sizeof text, &p->latest);
        if (p->is_running && clock_seconds() > p->bar.started + QUIET_SECONDS)
            progress_say(&p->bar, text);
    }
    pthread_mutex_unlock(&p->lock);
    return NULL;
}

void solver_progress_start(SolverProgress *p, const Options *options, WispEngine *engine) {
    *p = (SolverProgress){engine,
                          progress_start(options, 0),
                          .lock = PTHREAD_MUTEX_INITIALIZER,
                          .wake = PTHREAD_COND_INITIALIZER,
                          .is_running = true,
                          .latest.residual = (double)NAN};
    if (options->quiet || thread_start(&p->thread, show, p) != 0)
        p->is_running = false;
    else
        wisp_engine_monitor(engine, note_attempt, p);
}

void solver_progress_stop(SolverProgress *p) {
    if (!p->is_running)
        return;
    wisp_engine_monitor(p->engine, NULL, NULL);
    pthread_mutex_lock(&p->lock);
    p->is_running = false;
    pthread_cond_signal(&p->wake);
    pthread_mutex_unlock(&p->lock);
    pthread_join(p->thread, NULL);
    progress_erase(&p->bar);
}
