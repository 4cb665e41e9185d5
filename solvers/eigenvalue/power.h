/* Power iteration on one vector. */
#ifndef WISP_SOLVERS_EIGENVALUE_POWER_H
#define WISP_SOLVERS_EIGENVALUE_POWER_H

#include "solvers/eigenvalue/eigenproblem.h"

typedef struct {
    const Eigenproblem *problem;
    Distribution d;
    Array v, av; /* the iterate, of unit norm, and A v */
    Array noise, probe;
    Scalar lambda, sums;
    ConvergenceTest convergence;
    Estimate estimate;
    bool has_vanished; /* A v is zero up to rounding, so the estimate is 0 */
} Power;

Power power_create(Engine *e, Pool *pool, const Eigenproblem *problem, double tolerance);
void power_start(Engine *e, Power *p, uint64_t seed);

/* Runs exactly `rounds` iterations, and then updates the estimate. The host waits only at the
 * end. */
void power_run(Engine *e, Power *p, int rounds);

/* Iterates until the estimate has settled and converged, or A v has vanished, as it does for a
 * nilpotent A, but at most `most` times. Returns whether it converged, and adds the iterations to
 * *rounds. */
bool power_converge(Engine *e, Power *p, int most, int *rounds);

#endif
