/* Krylov solves with an operator whose entries are not known. */
#ifndef WISP_SOLVERS_RESIDENT_ITERATION_H
#define WISP_SOLVERS_RESIDENT_ITERATION_H

#include "solvers/krylov.h"
#include "solvers/resident/user_operator.h"

/* It tries its methods in turn, and stays with the first that works. It may not move. */
typedef struct {
    Engine *e;
    const UserOperator *u;
    Operator A, M; /* u − shift I, and the preconditioner */
    Number shift;
    WispSolveOptions options;
    WispMethod methods[3];
    int count, current;
    const char *reason;
    Pool pool; /* of the current method; the owner frees it */
    Krylov krylov;
    Watch watch;
    WispAttempt *attempt; /* NULL until that method is set up */
} Iteration;

typedef struct {
    bool is_solved;
    SolveOutcome outcome;
    int iterations;
    double residual;       /* ‖b − A x‖ / ‖b‖ */
    double backward_error; /* ‖b − A x‖ / (‖A‖ ‖x‖ + ‖b‖) */
} IterationResult;

/* The operator has been probed. The preconditioner may be NULL. */
void iteration_init(Iteration *s, Engine *e, const UserOperator *u, Number shift,
                    const Operator *preconditioner, const WispSolveOptions *options);

/* x = A⁻¹b. If it is not solved, the attempt's `failure` says why. */
IterationResult iteration_solve(Iteration *s, Array x, Array b);

#endif
