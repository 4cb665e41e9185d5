/* How a solve ended. */
#ifndef WISP_SOLVERS_OUTCOME_H
#define WISP_SOLVERS_OUTCOME_H

#include <math.h>
#include <stdbool.h>

#include "solvers/watch.h"

typedef enum {
    SOLVE_CONVERGED,
    SOLVE_UNFINISHED, /* out of iterations */
    SOLVE_STALLED,    /* the residual stopped falling */
    SOLVE_INDEFINITE, /* the method needs a positive definite matrix */
    SOLVE_SINGULAR,
    SOLVE_NOT_FINITE,
    SOLVE_ABANDONED /* by the watch, as too slow */
} SolveOutcome;

typedef struct {
    SolveOutcome outcome;
    int iterations;
    double residual;
} SolveResult;

/* The stopping criteria: a residual norm of at most `target`, or `max_iterations` iterations. */
typedef struct {
    double target;
    int max_iterations;
    Watch *watch; /* may be NULL */
} SolveGoal;

/* Updates the outcome from the current residual, and returns whether to keep iterating. */
static inline bool solve_goes_on(SolveResult *result, SolveGoal goal) {
    result->outcome = !isfinite(result->residual)       ? SOLVE_NOT_FINITE
                      : result->residual <= goal.target ? SOLVE_CONVERGED
                                                        : SOLVE_UNFINISHED;
    if (goal.watch &&
        !watch_goes_on(goal.watch, result->iterations, result->residual, goal.target) &&
        result->outcome == SOLVE_UNFINISHED)
        result->outcome = SOLVE_ABANDONED;
    return result->outcome == SOLVE_UNFINISHED && result->iterations < goal.max_iterations;
}

#endif
