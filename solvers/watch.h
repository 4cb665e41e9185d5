/* Follows the residual of an iteration: reports it, and notices stagnation. */
#ifndef WISP_SOLVERS_WATCH_H
#define WISP_SOLVERS_WATCH_H

#include <stdbool.h>

#include "base/solver_log.h"

typedef struct {
    const SolverLog *log;
    WispAttempt *attempt;
    double allowance; /* the further iterations that are worth waiting for; may be infinite */
    int limit;        /* on all of them */
    int iterations, counter;
    double first, least;
    double marked; /* `least` at the last check */
    int next_check;
    double needed; /* the further iterations that the last check foresaw */
    bool is_hopeless;
} Watch;

Watch watch_start(const SolverLog *log, WispAttempt *attempt, double allowance, int limit);

/* Takes the residual after iteration `counter`, which a restart may set back to 0. Returns false if
 * reaching the target at the recent rate would exceed a finite allowance, or by far the limit. */
bool watch_goes_on(Watch *w, int counter, double residual, double target);

/* Writes why it returned false. */
void watch_explain(const Watch *w, char *text, int size);

#endif
