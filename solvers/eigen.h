/* The eigenvalues of greatest modulus of any operator. */
#ifndef WISP_SOLVERS_EIGEN_H
#define WISP_SOLVERS_EIGEN_H

#include "solvers/eigenvalue/eigenproblem.h"

typedef struct {
    int count;
    const Estimate *estimates;
    Number *vectors;  /* on the host, by columns, each of length 1 */
    Number *products; /* A times each */
    int iterations;
    bool converged;  /* or, for a value that is lost in the rounding of A v, no longer improving */
    char cause[512]; /* if not */
} Eigenpairs;

/* Of the options it reads all but the shift. The result lives as long as the pool. */
Eigenpairs eigen_solve(Engine *e, Pool *pool, const Eigenproblem *problem,
                       const WispPowerOptions *options);

#endif
