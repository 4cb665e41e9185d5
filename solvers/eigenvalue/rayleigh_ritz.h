/* The Rayleigh–Ritz procedure on the host: extracts eigenpairs from a subspace, and selects those
 * that are wanted. */
#ifndef WISP_SOLVERS_EIGENVALUE_RAYLEIGH_RITZ_H
#define WISP_SOLVERS_EIGENVALUE_RAYLEIGH_RITZ_H

#include "engine/small_eigen.h"
#include "solvers/eigenvalue/eigenproblem.h"

typedef struct {
    Estimate estimate;
    const Number *y; /* its vector, in the subspace's basis */
    double priority; /* |λ|, or 1 / |λ − shift|; the largest are wanted */
} RitzPair;

typedef struct {
    const Eigenproblem *problem;
    SmallEigen small;
    RitzPair *pairs; /* the chosen ones first, in their order */
    int chosen;
    bool converged;
    bool is_at_rounding; /* the only unconverged values are at the rounding level */
} Ritz;

Ritz ritz_create(Engine *e, Pool *pool, const Eigenproblem *problem, int width);

/* For an orthonormal Q with A Q = Q H + Q' T, where Q' is orthonormal too and T upper triangular.
 * Chooses `count` pairs, and any that tie with the last. None if H is not finite. */
void ritz_extract(Engine *e, Ritz *r, const Number *H, const Number *T, int count,
                  ConvergenceTest *convergence);

#endif
