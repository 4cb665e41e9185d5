#include "solvers/krylov.h"

#include <limits.h>

static Cg cg_for(Engine *e, Pool *pool, Operator A, Array r) {
    View vectors[CG_VECTORS] = {r.view};
    for (int n = 1; n < CG_VECTORS; n++)
        vectors[n] = operator_columns(e, pool, A, 1).values.view;
    return cg_create(e, pool, grid_line((int)A.rows * (A.is_complex ? 2 : 1)), vectors);
}

Krylov krylov_create(Engine *e, Pool *pool, WispMethod method, Operator A, Operator M) {
    Krylov k = {.method = method, .A = A, .M = M};
    const bool alike = M.rows == A.rows && M.cols == A.cols && M.is_complex == A.is_complex;
    if (!ENGINE_REQUIRE(e, A.rows == A.cols && A.rows >= 1 && A.rows <= INT_MAX / 2,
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
    else if (ENGINE_REQUIRE(e, method == WISP_METHOD_GMRES, "that method is not iterative"))
        k.gmres = gmres_create(e, pool, A, k.r);
    return k;
}

static double norm_of(Engine *e, const Krylov *k, Array x) {
    array_norm(e, k->norm, x);
    return scalar_read(e, k->norm);
}

/* r = b − A x, and its norm. */
static double true_residual(Engine *e, const Krylov *k, Array x, Array b) {
    operator_apply(e, k->r, k->A, x);
    array_scale(e, k->r, -1);
    array_axpy(e, k->r, 1, b);
    return norm_of(e, k, k->r);
}

static SolveResult run(Engine *e, const Krylov *k, Array x, double residual, SolveGoal goal) {
    if (k->method == WISP_METHOD_CG)
        return cg_iterate(e, &k->cg, k->A, k->M, x.view, residual, goal);
    if (k->method == WISP_METHOD_BICGSTAB)
        return bicgstab_iterate(e, &k->bicgstab, k->A, k->M, x, residual, goal);
    return gmres_cycle(e, &k->gmres, k->A, k->M, x, residual, goal);
}

/* A recurrence drifts from the true residual, a cycle ends, or a method breaks down: each time it
 * starts again, for as long as that helps. A whole cycle need gain only a little. */
SolveResult krylov_solve(Engine *e, const Krylov *k, Array x, Array b, double tolerance,
                         int max_iterations) {
    const double size = norm_of(e, k, b);
    if (size == 0)
        array_clear(e, x);
    const SolveGoal goal = {tolerance * size, max_iterations};
    SolveResult result = {.residual = true_residual(e, k, x, b)};
    for (SolveOutcome end = SOLVE_UNFINISHED; solve_goes_on(&result, goal);) {
        if (end != SOLVE_UNFINISHED) {
            result.outcome = end;
            break;
        }
        const double before = result.residual;
        const SolveGoal rest = {goal.target, max_iterations - result.iterations};
        const SolveResult part = run(e, k, x, before, rest);
        result.iterations += part.iterations;
        result.residual = true_residual(e, k, x, b);
        if (part.outcome == SOLVE_INDEFINITE)
            end = SOLVE_INDEFINITE;
        else if (result.residual > (part.outcome == SOLVE_UNFINISHED ? 0.999 : 0.5) * before)
            end = SOLVE_STALLED;
    }
    result.residual /= size == 0 ? 1 : size;
    return result;
}
