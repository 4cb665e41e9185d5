/* Iterative refinement: the engine solves for corrections in its own precision, and the host keeps
 * x in double and its residual in twice that. It goes on until both the backward error and an
 * estimate of the forward error meet the tolerance. */
#ifndef WISP_SOLVERS_DRIVER_REFINEMENT_H
#define WISP_SOLVERS_DRIVER_REFINEMENT_H

#include "solvers/driver/equilibration.h"
#include "solvers/driver/residual.h"
#include "solvers/driver/solver.h"

/* A solution in progress. The residual is that of the exact sum of the corrections. */
typedef struct {
    Number *x;
    Residual residual;
    double rounding; /* a bound on what summing the corrections in double has lost */
    int rounds, iterations;
    double least; /* the residual norm when it last halved */
    int idle;     /* rounds since then */
} Iterate;

/* One right-hand side. The caller fills b, and reads solution.x and solution.residual. */
typedef struct {
    Number *b;
    /* If not NULL, the exact right-hand side is −A·known, and b is only its rounded value. */
    Number *known;
    Iterate solution;
    SolveOutcome outcome; /* of its last correction */
} RightSide;

/* All vectors hold this rank's elements, in the units of the equilibrated matrix. */
typedef struct {
    const HostShare *A;
    double norm; /* ‖A‖₁ */
    Solver *solver;
    const WispSolveOptions *options;
    bool is_unique;  /* if not, any solution will do, and it has no forward error */
    double *weights; /* convert x to the user's units, up to a common factor */
    RightSide *sides;
    int capacity; /* of `sides` */
    int parts;    /* 2 if a real solver takes the parts of a complex vector apart; else 1 */
    BackwardScale scale;
    double sensitivity; /* the weighted error of x for a residual of norm 1; NaN until needed */
    Number *step, *imaginary;
    Accumulator wide_step;
    Matrix block; /* the solver's right-hand sides, and then its results */
} Refinement;

typedef struct {
    SolveOutcome outcome;
    int iterations;
    double backward_error, forward_error;
} RefinementResult;

/* For `columns` right-hand sides, of which it takes `capacity` at a time. */
Refinement refinement_create(Engine *e, Pool *pool, const Equilibration *q, Solver *solver,
                             const WispSolveOptions *options, bool is_unique, int64_t columns,
                             bool is_complex);

/* Starts on the first `count` sides. Factors solve for all at once much faster than for each. */
void refinement_start(Engine *e, Refinement *f, int count);
RefinementResult refinement_finish(Engine *e, Refinement *f, RightSide *side);

#endif
