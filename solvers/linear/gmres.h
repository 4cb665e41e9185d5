/* One cycle of restarted GMRES, preconditioned from the right, for any square A.
 * Saad and Schultz, SIAM J. Sci. Stat. Comput. 7 (1986). */
#ifndef WISP_SOLVERS_LINEAR_GMRES_H
#define WISP_SOLVERS_LINEAR_GMRES_H

#include "solvers/operator.h"
#include "solvers/outcome.h"

typedef struct {
    int length; /* of a cycle */
    Array r, y;
    Matrix V; /* the orthonormal basis */
    Array h;  /* a new vector's coefficients in it, from two passes */

    /* On the host: the Hessenberg matrix and ‖r‖ e₁, both rotated to R and g, and the rotations. */
    Number *R, *g, *cosines, *sines, *column;
} Gmres;

Gmres gmres_create(Engine *e, Pool *pool, Operator A, Array r);

/* Improves x, whose residual b − A x is in r, and spoils r. The host reads once an iteration. */
SolveResult gmres_cycle(Engine *e, const Gmres *s, Operator A, Operator M, Array x, double residual,
                        SolveGoal goal);

#endif
