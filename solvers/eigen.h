/* The eigenvalues of any operator that are at an end of its spectrum, or nearest a shift. */
#ifndef WISP_SOLVERS_EIGEN_H
#define WISP_SOLVERS_EIGEN_H

#include "solvers/eigenvalue/eigenproblem.h"

typedef struct {
    int count;
    const Estimate *estimates;
    Number *vectors;  /* this rank's rows, on the host, column-major; each of norm 1 */
    Number *products; /* A v for each vector v */
    int iterations;
    bool converged;   /* also true if a value at the rounding level of A v has stopped improving */
    bool is_complete; /* the search was not cut short, so at most rounding keeps it from converging
                       */
    bool is_dense;    /* they come from the whole matrix */
    char cause[512];  /* why it has not converged */
} Eigenpairs;

/* Finds options->count eigenpairs by power iteration and then Krylov–Schur. It takes any shift from
 * the problem, and not from the options. The result lives as long as the pool. */
Eigenpairs eigen_solve(Engine *e, Pool *pool, const Eigenproblem *problem,
                       const WispPowerOptions *options);

#endif
