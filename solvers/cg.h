/* Preconditioned conjugate gradients, for a symmetric positive (semi)definite A. */
#ifndef WISP_SOLVERS_CG_H
#define WISP_SOLVERS_CG_H

#include "solvers/operator.h"

enum { CG_VECTORS = 3 };

typedef struct {
    Grid grid; /* where the vectors' elements lie */
    View r;    /* the residual */
    View p;    /* the direction of search */
    View z;    /* M r, and then A p */
    Scalar rz[2], pq, rr;
} Cg;

typedef enum { CG_CONVERGED, CG_UNFINISHED, CG_INDEFINITE, CG_NOT_FINITE } CgOutcome;

typedef struct {
    CgOutcome outcome;
    int iterations;
    double residual; /* ‖r‖₂, by the recurrence */
} CgResult;

/* A solver that works in the given vectors. */
Cg cg_create(Engine *e, Pool *pool, Grid grid, const View vectors[CG_VECTORS]);

/* Improves x until ‖b − A x‖₂ ≤ target. The caller has put b − A x in cg->r, and passes its norm.
 * M approximates the inverse of A. The host reads one scalar an iteration. */
CgResult cg_iterate(Engine *e, const Cg *cg, Operator A, Operator M, View x, double residual,
                    double target, int max_iterations);

#endif
