/* One cycle of restarted GMRES, preconditioned from the right, for any square A. The restart loop
 * is run_with_restarts in solvers/krylov.c. Saad and Schultz, SIAM J. Sci. Stat. Comput. 7
 * (1986). */
#ifndef WISP_SOLVERS_LINEAR_GMRES_H
#define WISP_SOLVERS_LINEAR_GMRES_H

#include "solvers/operator.h"
#include "solvers/outcome.h"

typedef struct {
    int length; /* the restart length */
    Array r, y;
    Matrix V; /* the orthonormal basis */
    Array h;  /* a new vector's coefficients in V, from both Gram–Schmidt passes */

    /* On the host. Givens rotations (cosines, sines) turn the Hessenberg matrix into the triangle
     * R, and ‖r‖ e₁ into g. `column` is the newest Hessenberg column. */
    Number *R, *g, *cosines, *sines, *column;
} Gmres;

Gmres gmres_create(Engine *e, Pool *pool, Operator A, Array r);

/* Runs one cycle on x. On entry s->r holds b − A x and `residual` its norm; s->r is overwritten.
 * The host reads from the engine once per iteration. */
SolveResult gmres_cycle(Engine *e, const Gmres *s, Operator A, Operator M, Array x, double residual,
                        SolveGoal goal);

#endif
