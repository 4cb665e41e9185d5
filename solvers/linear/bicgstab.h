/* BiCGSTAB, preconditioned from the right, for any square A.
 * Van der Vorst, SIAM J. Sci. Stat. Comput. 13 (1992). */
#ifndef WISP_SOLVERS_LINEAR_BICGSTAB_H
#define WISP_SOLVERS_LINEAR_BICGSTAB_H

#include "solvers/operator.h"
#include "solvers/outcome.h"

typedef struct {
    Array r, shadow, p, v, y, t;
    Scalar rho, sigma, omega, turn;
} Bicgstab;

Bicgstab bicgstab_create(Engine *e, Pool *pool, Operator A, Array r);

/* Iterates on x. On entry s->r holds b − A x and `residual` its norm; s->r is overwritten. The host
 * reads one scalar per iteration. */
SolveResult bicgstab_iterate(Engine *e, const Bicgstab *s, Operator A, Operator M, Array x,
                             double residual, SolveGoal goal);

#endif
