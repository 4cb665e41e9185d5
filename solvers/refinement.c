#include "solvers/refinement.h"

#include <string.h>

Refinement refinement_create(Engine *e, Pool *pool, const Problem *p) {
    const int64_t rows = p->A->rows, cols = p->A->cols, size = element_size(p->A->is_complex);
    Refinement f = {.problem = p};
    f.b = pool_numbers(e, pool, rows);
    f.r = pool_numbers(e, pool, rows);
    f.x = pool_numbers(e, pool, cols);
    f.trial = pool_numbers(e, pool, cols);
    f.gradient = pool_numbers(e, pool, rows > cols ? cols : 0);
    f.r_on_engine = pool_matrix(e, pool, rows, 1, size).values;
    f.correction = pool_matrix(e, pool, cols, 1, size).values;
    return f;
}

/* ‖r‖, and the norm that must vanish: the same, or for least squares ‖Aᴴr‖. */
typedef struct {
    double residual, error;
} Distance;

static Distance measure(const Refinement *f, const Number *x) {
    const WispMatrix *A = f->problem->A;
    memcpy(f->r, f->b, (size_t)A->rows * sizeof *f->r);
    if (x)
        host_matrix_subtract(f->r, A, x);
    const double residual = numbers_norm(f->r, A->rows);
    if (A->rows <= A->cols)
        return (Distance){residual, residual};
    host_matrix_adjoint_apply(f->gradient, A, f->r);
    return (Distance){residual, numbers_norm(f->gradient, A->cols)};
}

/* trial = x + A⁻¹ r. The engine sees r with a length of 1, however small it has become. */
static SolveResult correct(Engine *e, const Refinement *f, const Solver *solver, double residual,
                           double tolerance, int max_iterations) {
    const WispMatrix *A = f->problem->A;
    for (int64_t i = 0; i < A->rows; i++)
        f->r[i] /= residual;
    numbers_upload(e, f->r_on_engine, f->r);
    array_clear(e, f->correction);
    const SolveResult result =
        solver_apply(e, solver, f->correction, f->r_on_engine,
                     fmax(tolerance, 8 * (double)REAL_EPSILON), max_iterations);
    numbers_download(e, f->trial, f->correction);
    for (int64_t j = 0; j < A->cols; j++)
        f->trial[j] = f->x[j] + residual * f->trial[j];
    return result;
}

Refined refinement_solve(Engine *e, const Refinement *f, const Solver *solver,
                         const WispSolveOptions *options) {
    const WispMatrix *A = f->problem->A;
    const bool is_tall = A->rows > A->cols, is_direct = method_is_direct(solver->choice.method);
    memset(f->x, 0, (size_t)A->cols * sizeof *f->x);
    const Distance start = measure(f, NULL);
    /* Where b lies across A's range, Aᴴb is itself only rounding. */
    const double noise = is_tall ? 8 * DBL_EPSILON * f->problem->norm * start.residual : 0;
    const double scale = fmax(start.error, noise / options->tolerance);
    const double target = options->tolerance * scale;
    Distance best = start;
    SolveResult all = {.outcome = SOLVE_CONVERGED};
    for (int round = 0; best.error > target && all.outcome == SOLVE_CONVERGED; round++) {
        const SolveResult part = correct(e, f, solver, best.residual, 0.9 * target / best.error,
                                         options->max_iterations - all.iterations);
        all.iterations += is_direct ? round > 0 : part.iterations;
        const Distance next = measure(f, f->trial);
        all.outcome = part.outcome == SOLVE_STALLED ? SOLVE_CONVERGED : part.outcome;
        if (all.outcome == SOLVE_CONVERGED && !(next.error < best.error / 2))
            all.outcome = SOLVE_STALLED;
        if (next.error < best.error) {
            best = next;
            memcpy(f->x, f->trial, (size_t)A->cols * sizeof *f->x);
        }
    }
    if (best.error <= target)
        all.outcome = SOLVE_CONVERGED;
    all.residual = start.residual == 0 ? 0 : best.residual / start.residual;
    return (Refined){all, !is_tall ? (double)NAN : scale == 0 ? 0 : best.error / scale};
}
