/* Preconditioned conjugate gradients, for a Hermitian positive (semi)definite A. All its
 * coefficients are real, so it treats a complex vector as a real one of twice the length. */
#ifndef WISP_SOLVERS_LINEAR_CG_H
#define WISP_SOLVERS_LINEAR_CG_H

#include "engine/grid.h"
#include "engine/recording.h"
#include "solvers/operator.h"
#include "solvers/outcome.h"

enum { CG_VECTORS = 3, CG_BATCH = 8 };

typedef struct {
    Grid grid; /* the layout of the vectors, which may be distributed */
    Box box;   /* their points: all the grid's cells, unless the caller changes it */
    View r;    /* the residual */
    View p;    /* the search direction */
    View z;    /* M r, and then A p */
    Scalar rz[2], pq;
    Scalar rr;    /* the first of CG_BATCH */
    double *rate; /* the factor by which an iteration last changed the residual, or 0 */
    Recording batch;
} Cg;

/* Creates a solver that uses the caller's `vectors` as r, p and z. */
Cg cg_create(Engine *e, Pool *pool, Grid grid, const View vectors[CG_VECTORS]);

/* Improves x until ‖b − A x‖₂ meets the goal. The caller has put b − A x in cg->r, and passes its
 * norm. M approximates the inverse of A.
 *
 * An engine with latency gets as many iterations at once as are likely to be needed, and the host
 * reads their residuals together. Those after the goal is met leave x as it is.
 *
 * A residual that is very small or very large is scaled by a power of two, so that no product
 * leaves the range. cg->r may be left at that scale. */
SolveResult cg_iterate(Engine *e, const Cg *cg, Operator A, Operator M, View x, double residual,
                       SolveGoal goal);

#endif
