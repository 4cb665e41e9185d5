/* The Rayleigh–Ritz procedure on the host: extracts eigenpairs from a subspace, and selects those
 * that are wanted. */
#ifndef WISP_SOLVERS_EIGENVALUE_RAYLEIGH_RITZ_H
#define WISP_SOLVERS_EIGENVALUE_RAYLEIGH_RITZ_H

#include "engine/small_eigen.h"
#include "solvers/eigenvalue/eigenproblem.h"

typedef struct {
    Estimate estimate;
    const Number *y; /* its vector, in the subspace's basis */
    double priority; /* the largest are wanted: |λ|, 1 / |λ − shift| or ±Re λ */
    double scale;    /* against which priorities are compared */
} RitzPair;

typedef struct {
    const Eigenproblem *problem;
    SmallEigen small;
    Number *square;  /* the projection of A, with no gaps between its columns */
    RitzPair *pairs; /* by priority; after a choice, the chosen ones first */
    int chosen;
    bool converged;
    bool is_at_rounding; /* the only unconverged values are at the rounding level */
} Ritz;

/* For orthonormal (Q, Q') with A Q = Q H + Q' T: `matrix` has the n × n of H above T's `tail` rows.
 */
typedef struct {
    const Number *matrix;
    int n, tail, stride;
    bool is_recurrence; /* if so, H's departure from symmetry is no part of the residuals */
} Projection;

Ritz ritz_create(Engine *e, Pool *pool, const Eigenproblem *problem, int width);

/* Finds all the pairs, and updates the estimate of the norm. Returns false if H is not finite. */
bool ritz_solve(Engine *e, Ritz *r, Projection p, ConvergenceTest *convergence);

/* Chooses `count` pairs, and any that tie with the last. */
void ritz_choose(Ritz *r, int count, ConvergenceTest convergence);

bool ritz_are_tied(const RitzPair *a, const RitzPair *b, ConvergenceTest s);

#endif
