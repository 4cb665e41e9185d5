/* Subspace iteration: power iteration on a block of orthonormal vectors. The block has more vectors
 * than are wanted, so it separates eigenvalues of equal modulus. The rate of convergence is the
 * ratio of the first eigenvalue outside the block to the last one wanted. */
#ifndef WISP_SOLVERS_EIGENVALUE_SUBSPACE_H
#define WISP_SOLVERS_EIGENVALUE_SUBSPACE_H

#include "engine/tall_qr.h"
#include "solvers/eigenvalue/rayleigh_ritz.h"

typedef struct {
    const Eigenproblem *problem;
    int count;
    Matrix Q;
    Matrix Z, R; /* A Q, and the part of that outside the subspace */
    TallQr qr;
    Matrix small;
    Number *small_on_host;
    ConvergenceTest convergence;
    Ritz ritz;
    bool is_identity; /* Q = I, so that the projection is A itself */
} Subspace;

/* Starts from a random block whose first vector is `start`. If the block spans the whole space, the
 * first projection uses Q = I instead, which adds no rounding error to a stored matrix. */
Subspace subspace_create(Engine *e, Pool *pool, const Eigenproblem *problem, int count, Array start,
                         ConvergenceTest convergence, uint64_t seed);

/* Runs `rounds` iterations, and then extracts the Ritz pairs. The host waits only at the end. */
void subspace_run(Engine *e, Subspace *s, int rounds);

#endif
