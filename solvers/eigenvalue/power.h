/* Power iteration on one vector. */
#ifndef WISP_SOLVERS_EIGENVALUE_POWER_H
#define WISP_SOLVERS_EIGENVALUE_POWER_H

#include "solvers/eigenvalue/eigenproblem.h"

typedef struct {
    const Eigenproblem *problem;
    Array v, av; /* of length 1, and A v */
    Array noise, probe;
    Scalar lambda, sums;
    ConvergenceTest convergence;
    Estimate estimate;
    bool has_vanished; /* A v is only the rounding of a sum that cancels, and the estimate is 0 */
} Power;

Power power_create(Engine *e, Pool *pool, const Eigenproblem *problem, double tolerance);
void power_start(Engine *e, Power *p, uint64_t seed);

/* Exactly so many rounds, and then the estimate. The host waits only for that. */
void power_run(Engine *e, Power *p, int rounds);

/* Until the estimate has settled and meets the standard, or A v has vanished, as a nilpotent A
 * makes it; or for `most` rounds. Gives whether it did converge, and counts on in `rounds`. */
bool power_converge(Engine *e, Power *p, int most, int *rounds);

#endif
