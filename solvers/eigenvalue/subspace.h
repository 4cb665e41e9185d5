/* Subspace iteration: power iteration on a block of orthonormal vectors. Each projection takes
 * fresh products, so it also verifies a subspace that was found in another way. */
#ifndef WISP_SOLVERS_EIGENVALUE_SUBSPACE_H
#define WISP_SOLVERS_EIGENVALUE_SUBSPACE_H

#include "solvers/eigenvalue/basis.h"
#include "solvers/eigenvalue/rayleigh_ritz.h"

typedef struct {
    const Eigenproblem *problem;
    int count;
    Basis basis; /* Q, and then a basis of the part of A Q that is outside the subspace */
    Matrix Q, Z; /* Z = A Q */
    Number *projection;
    ConvergenceTest convergence;
    Ritz ritz;
    bool is_random; /* some columns started so */
} Subspace;

/* Starts from the columns of `start`, and random ones up to `width`. If that spans the whole space,
 * it takes Q = I instead, which adds no rounding error to a stored matrix. */
Subspace subspace_create(Engine *e, Pool *pool, const Eigenproblem *problem, int count, int width,
                         Matrix start, ConvergenceTest convergence, uint64_t seed);

/* Runs `rounds` iterations, which may be none, and then extracts the Ritz pairs. */
void subspace_run(Engine *e, Subspace *s, int rounds);

static inline bool subspace_is_whole(const Subspace *s) {
    return s->Q.cols == s->basis.d.whole;
}

/* The chosen estimate that is furthest from converging. */
Estimate subspace_worst(const Subspace *s);

typedef struct {
    int rounds;
    bool is_drifting; /* the residuals are small, but the values do not settle */
} SubspaceOutcome;

/* Iterates until the pairs converge or stop improving, but at most `most` times. */
SubspaceOutcome subspace_converge(Engine *e, Subspace *s, int most);

#endif
