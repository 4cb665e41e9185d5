/* One direct or iterative method, set up on the engine for one matrix. */
#ifndef WISP_SOLVERS_DRIVER_SOLVER_H
#define WISP_SOLVERS_DRIVER_SOLVER_H

#include "solvers/direct.h"
#include "solvers/driver/method_choice.h"
#include "solvers/krylov.h"

/* Why a sparse factorisation was not made. The attempt's `failure` has the figures. */
typedef enum { DECLINED_NOT, DECLINED_AS_TOO_LARGE, DECLINED_AS_SLOWER } Declined;

typedef struct {
    MethodChoice choice;
    bool is_square, is_wide, is_complex;
    WispAttempt *attempt; /* in the engine's log */
    char details[sizeof(WispAttempt){0}.details];
    Declined declined;

    double condition; /* a direct method's estimate, or NaN */
    SparseFactors factors;
    Direct direct;

    Krylov krylov;
    Watch watch;            /* of the last solve */
    Operator first, second; /* the two factors of the normal matrix, in the order that they act */
    Array between, right_side;
} Solver;

/* Begins an attempt, and factors the matrix or builds its preconditioner. Returns NULL if the
 * engine has failed. */
Solver *pool_solver(Engine *e, Pool *pool, const Equilibration *q, MethodChoice choice);

/* Begins another attempt with the same setup, after the log was cleared. */
void solver_resume(Engine *e, Solver *s);

static inline bool solver_is_ready(const Solver *s) {
    return !s->declined && !s->direct.fault;
}

/* Which of the list to try after this solver, its number `current`, has failed; or their count. */
int solver_next_method(const Solver *s, const MethodList *methods, int current);

/* X ≈ A⁻¹X; or (AᴴA)⁻¹X if A is tall, and (A Aᴴ)⁻¹X if it is wide. The result is the worst of the
 * columns. A direct method ignores `tolerance` and `max_iterations`, and reports no residual. */
SolveResult solver_apply(Engine *e, Solver *s, Matrix X, double tolerance, int max_iterations);

#endif
