/* Subspace iteration: power iteration on a block of vectors, kept orthonormal. With a few more of
 * them than are wanted it tells apart eigenvalues of one modulus, and converges as the ratio of the
 * first eigenvalue outside the block to the last one wanted. */
#ifndef WISP_SOLVERS_EIGENVALUE_SUBSPACE_H
#define WISP_SOLVERS_EIGENVALUE_SUBSPACE_H

#include "engine/factors.h"
#include "solvers/eigenvalue/rayleigh_ritz.h"

typedef struct {
    const Eigenproblem *problem;
    int count;
    Matrix Q;
    Factors Z, R; /* A Q, and the part of that outside the subspace */
    Matrix identity, small;
    Number *small_on_host;
    ConvergenceTest convergence;
    Ritz ritz;
    bool is_identity; /* Q = I, so that the projection is A itself */
} Subspace;

/* From a random block whose first vector is `start`. If the block is the whole space, the first
 * projection is instead on I, which loses nothing of a stored matrix. */
Subspace subspace_create(Engine *e, Pool *pool, const Eigenproblem *problem, int count, Array start,
                         ConvergenceTest convergence, uint64_t seed);

/* So many rounds, and then the Ritz pairs. The host waits only for those. */
void subspace_run(Engine *e, Subspace *s, int rounds);

#endif
