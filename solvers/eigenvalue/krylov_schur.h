/* The block Krylov–Schur method, which for a Hermitian operator is thick-restart Lanczos. Stewart,
 * SIAM J. Matrix Anal. Appl. 23 (2002); Wu and Simon, the same journal, 22 (2000).
 *
 * A block of b vectors can find only b copies of an eigenvalue. So if one comes that often, the
 * vectors are locked, and another search starts in their complement. So it does if the next
 * eigenvalues are lost in the rounding of those found. */
#ifndef WISP_SOLVERS_EIGENVALUE_KRYLOV_SCHUR_H
#define WISP_SOLVERS_EIGENVALUE_KRYLOV_SCHUR_H

#include "solvers/eigenvalue/eigenproblem.h"
#include "solvers/outcome.h"

typedef struct {
    /* SOLVE_CONVERGED if the recurrence says so, which the caller verifies. SOLVE_STALLED if the
     * space has run out. */
    SolveOutcome outcome;
    Matrix
        vectors; /* an orthonormal basis of the wanted subspace, or of its estimate; may be none */
    int iterations; /* products with a block */
    double norm_estimate;
    Watch watch;
} KrylovSchurResult;

/* The vectors in a block, and in the basis of one search. */
int krylov_schur_block(const Eigenproblem *problem, int count);
int krylov_schur_length(int count, int block);

/* `start` has the first vector, or no columns. */
KrylovSchurResult krylov_schur(Engine *e, Pool *pool, const Eigenproblem *problem,
                               const WispPowerOptions *options, Matrix start, WispAttempt *attempt);

#endif
