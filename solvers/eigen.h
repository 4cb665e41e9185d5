/* The eigenvalues of greatest modulus of any operator. */
#ifndef WISP_SOLVERS_EIGEN_H
#define WISP_SOLVERS_EIGEN_H

#include "solvers/eigenvalue/eigenproblem.h"

typedef struct {
    int count;
    const Estimate *estimates;
    Number *vectors;  /* on the host, column-major, each of unit norm */
    Number *products; /* A v for each vector v */
    int iterations;
    bool converged;  /* also true if a value at the rounding level of A v has stopped improving */
    char cause[512]; /* why it has not converged */
} Eigenpairs;

/* Finds options->count eigenpairs by power and subspace iteration. It ignores the shift in the
 * options; see SpectralTransform. The result lives as long as the pool. */
Eigenpairs eigen_solve(Engine *e, Pool *pool, const Eigenproblem *problem,
                       const WispPowerOptions *options);

#endif
