/* Iterative refinement: the engine solves for a correction in its own precision, and the host
 * keeps x and computes its residual in double, from the original matrix. */
#ifndef WISP_SOLVERS_REFINEMENT_H
#define WISP_SOLVERS_REFINEMENT_H

#include "solvers/solver.h"

typedef struct {
    const Problem *problem;
    Number *b, *x; /* the caller fills the one, and reads the other */
    Number *r, *trial, *gradient;
    Array r_on_engine, correction;
} Refinement;

typedef struct {
    SolveResult solve;
    double normal_residual; /* what a tall matrix is held to; NaN for any other */
} Refined;

Refinement refinement_create(Engine *e, Pool *pool, const Problem *p);
Refined refinement_solve(Engine *e, const Refinement *f, const Solver *solver,
                         const WispSolveOptions *options);

#endif
