#include "solvers/krylov.h"

#include <limits.h>

#include "engine/scaling.h"

static Cg cg_for(Engine *e, Pool *pool, Operator A, Array r) {
    View vectors[CG_VECTORS] = {r.view};
    for (int n = 1; n < CG_VECTORS; n++)
        vectors[n] = operator_columns(e, pool, A, 1).values.view;
    const Grid line = distribution_grid(e, operator_distribution(A), A.is_complex ? 2 : 1);
    return cg_create(e, pool, line, vectors);
}

Krylov krylov_create(Engine *e, Pool *pool, WispMethod method, Operator A, Operator M) {
    Krylov k = {.method = method, .A = A, .M = operator_distributed(M, A.distribution)};
    const int64_t n = operator_distribution(A).whole;
    const bool alike = M.rows == A.rows && M.cols == A.cols && M.is_complex == A.is_complex;
    if (!ENGINE_REQUIRE(e, A.rows == A.cols && n >= 1 && n <= INT_MAX / 2,
                        "an operator of %lld×%lld is not square, or too large", (long long)A.rows,
                        (long long)A.cols) ||
        !ENGINE_REQUIRE(e, alike, "the preconditioner differs from A in its size or kind"))
        return k;
    k.r = operator_columns(e, pool, A, 1).values;
    k.norm = pool_scalar(e, pool);
    if (method == WISP_METHOD_CG)
        k.cg = cg_for(e, pool, A, k.r);
    else if (method == WISP_METHOD_BICGSTAB)
        k.bicgstab = bicgstab_create(e, pool, A, k.r);
    else if (method == WISP_METHOD_MINRES)
        k.minres = minres_create(e, pool, A, k.r);
    else if (ENGINE_REQUIRE(e, method == WISP_METHOD_GMRES, "that method is not iterative"))
        k.gmres = gmres_create(e, pool, A, k.r);
    return k;
}

static double norm_of(Engine *e, const Krylov *k, Array x) {
    distributed_norm(e, operator_distribution(k->A), k->norm, x);
    return scalar_read(e, k->norm);
}

static void rescale(Engine *e, Array x, double factor) {
    if (factor != 1)
        array_scale(e, x, factor);
}

/* The right-hand side that the iteration sees, which is the caller's times a power of two. */
typedef struct {
    Array values;
    double scale, norm;
} RightSide;

static RightSide right_side(Engine *e, const Krylov *k, Array b) {
    RightSide side = {b, .norm = norm_of(e, k, b)};
    side.scale = scaling_for(side.norm);
    if (side.scale != 1) { /* the first norm may have overflowed */
        array_copy(e, k->r, b);
        array_scale(e, k->r, side.scale);
        side.norm = norm_of(e, k, k->r);
    }
    return side;
}

/* r = b − A x, and its norm. */
static double true_residual(Engine *e, const Krylov *k, Array x, RightSide b) {
    operator_apply(e, k->r, k->A, x);
    array_scale(e, k->r, -1);
    array_axpy(e, k->r, b.scale, b.values);
    return norm_of(e, k, k->r);
}

/* The residual of the initial guess. The guess is reset to zero if it is so large that b is below
 * the rounding of A x. */
static double first_residual(Engine *e, const Krylov *k, Array x, RightSide b) {
    const double residual = true_residual(e, k, x, b);
    if (residual * (double)REAL_EPSILON < b.norm)
        return residual;
    array_clear(e, x);
    return true_residual(e, k, x, b);
}

static SolveResult run(Engine *e, const Krylov *k, Array x, double residual, SolveGoal goal) {
    if (k->method == WISP_METHOD_CG)
        return cg_iterate(e, &k->cg, k->A, k->M, x.view, residual, goal);
    if (k->method == WISP_METHOD_BICGSTAB)
        return bicgstab_iterate(e, &k->bicgstab, k->A, k->M, x, residual, goal);
    if (k->method == WISP_METHOD_MINRES)
        return minres_iterate(e, &k->minres, k->A, k->M, x, residual, goal);
    return gmres_cycle(e, &k->gmres, k->A, k->M, x, residual, goal);
}

/* The restart loop. It restarts from the true residual when the recursive one has drifted from it,
 * a GMRES cycle has ended, or the method has broken down. It stops when a restart fails to halve
 * the residual; a full GMRES cycle only has to gain 0.1%. BiCGSTAB, which is erratic, may fail
 * twice. */
static SolveResult run_with_restarts(Engine *e, const Krylov *k, Array x, RightSide b,
                                     SolveGoal goal) {
    SolveResult result = {.residual = first_residual(e, k, x, b)};
    int retries = k->method == WISP_METHOD_BICGSTAB ? 2 : 0;
    for (SolveOutcome end = SOLVE_UNFINISHED; solve_goes_on(&result, goal);) {
        if (end != SOLVE_UNFINISHED) {
            result.outcome = end;
            break;
        }
        const double before = result.residual;
        const SolveGoal rest = {goal.target, goal.max_iterations - result.iterations, k->watch};
        const SolveResult part = run(e, k, x, before, rest);
        result.iterations += part.iterations;
        /* Scaling there and back makes x overflow or underflow now, if it would at the caller's
         * scale. The residual then shows it. */
        rescale(e, x, 1 / b.scale);
        rescale(e, x, b.scale);
        result.residual = true_residual(e, k, x, b);
        if (part.outcome == SOLVE_INDEFINITE || part.outcome == SOLVE_ABANDONED)
            end = part.outcome;
        else if (result.residual > (part.outcome == SOLVE_UNFINISHED ? 0.999 : 0.5) * before &&
                 retries-- <= 0)
            end = SOLVE_STALLED;
    }
    return result;
}

SolveResult krylov_solve(Engine *e, const Krylov *k, Array x, Array b, double tolerance,
                         int max_iterations) {
    const RightSide side = right_side(e, k, b);
    rescale(e, x, side.scale);
    SolveResult result = run_with_restarts(
        e, k, x, side, (SolveGoal){tolerance * side.norm, .max_iterations = max_iterations});
    rescale(e, x, 1 / side.scale);
    result.residual /= side.norm == 0 ? 1 : side.norm;
    return result;
}
