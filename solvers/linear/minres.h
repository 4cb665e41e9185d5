/* MINRES, for a Hermitian A that may be indefinite, with a positive definite preconditioner. Its
 * coefficients are real, so it treats a complex vector as a real one of twice the length.
 * Paige and Saunders, SIAM J. Numer. Anal. 12 (1975). */
#ifndef WISP_SOLVERS_LINEAR_MINRES_H
#define WISP_SOLVERS_LINEAR_MINRES_H

#include "solvers/operator.h"
#include "solvers/outcome.h"

typedef struct {
    Array r;
    Array v[2], z[2]; /* the last two Lanczos vectors, not normalised, and M times each */
    Array w[2];       /* the last two search directions */
    Scalar sum;
} Minres;

Minres minres_create(Engine *e, Pool *pool, Operator A, Array r);

/* Iterates on x. On entry s->r holds b − A x and `residual` its norm; s->r is overwritten. The host
 * reads three scalars per iteration. SOLVE_INDEFINITE means that M is not positive definite. */
SolveResult minres_iterate(Engine *e, const Minres *s, Operator A, Operator M, Array x,
                           double residual, SolveGoal goal);

#endif
