/* One direct or iterative method, set up on the engine for one matrix. */
#ifndef WISP_SOLVERS_DRIVER_SOLVER_H
#define WISP_SOLVERS_DRIVER_SOLVER_H

#include "solvers/direct.h"
#include "solvers/driver/method_choice.h"
#include "solvers/krylov.h"

typedef struct {
    MethodChoice choice;
    double condition; /* a direct method's estimate, or NaN */
    Direct direct;
    Krylov krylov;
    Array jacobi;
    Operator first, second; /* the two factors of the normal matrix, in the order that they act */
    Array between, inner;
    bool is_square, is_wide;
} Solver;

/* Uploads the matrix, and factors it or builds its preconditioner. Returns NULL if the engine has
 * failed. */
const Solver *pool_solver(Engine *e, Pool *pool, const Problem *p, MethodChoice choice);

/* x ≈ A⁻¹ b; or (AᴴA)⁻¹ b if A is tall, and (A Aᴴ)⁻¹ b if it is wide. A direct method ignores
 * `tolerance` and `max_iterations`, and reports no residual. */
SolveResult solver_apply(Engine *e, const Solver *s, Array x, Array b, double tolerance,
                         int max_iterations);

#endif
