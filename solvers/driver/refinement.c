#include "solvers/driver/refinement.h"

#include <limits.h>
#include <string.h>

#include "engine/random.h"

enum { STALL_ROUNDS = 3 }; /* rounds within which the residual must halve */

static Iterate iterate_create(Engine *e, Pool *pool, const WispMatrix *A) {
    return (Iterate){.x = pool_numbers(e, pool, A->cols), .residual = residual_create(e, pool, A)};
}

static void iterate_clear(Iterate *it, const WispMatrix *A) {
    *it = (Iterate){.x = it->x, .residual = it->residual};
    memset(it->x, 0, (size_t)A->cols * sizeof *it->x);
}

Refinement refinement_create(Engine *e, Pool *pool, const Equilibration *q, const Solver *solver,
                             const WispSolveOptions *options, bool is_unique) {
    const WispMatrix *A = q->scaled.A;
    Refinement f = {A, q->scaled.norm, solver, options, is_unique, .sensitivity = (double)NAN};
    f.weights = pool_doubles(e, pool, A->cols);
    f.b = pool_numbers(e, pool, A->rows);
    f.solution = iterate_create(e, pool, A);
    f.scale = backward_scale_create(e, pool, A);
    f.step = pool_numbers(e, pool, A->cols);
    f.wide_step = pool_accumulator(e, pool, A->rows < A->cols ? A->cols : 0);
    f.from = pool_matrix(e, pool, f.solution.residual.count, 1, element_size(A->is_complex)).values;
    f.to = pool_matrix(e, pool, f.solution.residual.count, 1, element_size(A->is_complex)).values;
    if (engine_ok(e))
        relative_factors(f.weights, q->cols, A->cols);
    return f;
}

/* Solves for the correction step ≈ A⁺r. The residual is normalised for the engine, so it cannot
 * underflow. For a wide A the host applies Aᴴ, so that the step lies in the range of Aᴴ and x stays
 * the minimum-norm solution. */
static SolveResult find_step(Engine *e, const Refinement *f, const Residual *r, double reduction,
                             int max_iterations) {
    for (int64_t i = 0; i < r->count; i++)
        f->step[i] = r->values[i] / r->norm;
    numbers_upload(e, f->from, f->step);
    array_clear(e, f->to);
    const double tolerance = fmax(fmin(reduction, 0.1), 8 * (double)REAL_EPSILON);
    const SolveResult result =
        solver_apply(e, f->solver, f->to, f->from, tolerance, max_iterations);
    numbers_download(e, f->step, f->to);
    if (f->A->rows < f->A->cols) {
        accumulator_set(f->wide_step, NULL);
        accumulator_add(f->wide_step, 1, f->A, true, f->step);
        accumulator_high(f->step, f->wide_step);
    }
    for (int64_t j = 0; j < f->A->cols; j++)
        f->step[j] *= r->norm;
    return result;
}

/* One refinement step, which aims to multiply the residual by `reduction`. Returns SOLVE_CONVERGED
 * if another step may follow. */
static SolveOutcome correct(Engine *e, const Refinement *f, Iterate *it, double reduction,
                            int max_iterations) {
    const SolveResult part = find_step(e, f, &it->residual, reduction, max_iterations);
    it->iterations += method_is_direct(f->solver->choice.method) ? it->rounds > 0 : part.iterations;
    if (!isfinite(numbers_norm(f->step, f->A->cols)))
        return part.outcome == SOLVE_CONVERGED ? SOLVE_NOT_FINITE : part.outcome;
    for (int64_t j = 0; j < f->A->cols; j++)
        it->x[j] += f->step[j];
    it->rounding += fmin(DBL_EPSILON / 2 * numbers_max_abs(it->x, f->weights, f->A->cols),
                         numbers_max_abs(f->step, f->weights, f->A->cols));
    residual_advance(&it->residual, f->step);
    /* The first solve of an ill-conditioned system may well leave more residual than it found. */
    const bool halved = it->rounds++ == 0 || it->residual.norm < it->least / 2;
    it->least = halved ? it->residual.norm : it->least;
    it->idle = halved ? 0 : it->idle + 1;
    if (part.outcome == SOLVE_STALLED)
        return halved && part.residual < 1 ? SOLVE_CONVERGED : SOLVE_STALLED;
    return part.outcome == SOLVE_CONVERGED && it->idle >= STALL_ROUNDS ? SOLVE_STALLED
                                                                       : part.outcome;
}

/* Solves for a random right-hand side g of unit variance. Its component along any singular vector
 * is about 1, so reaching a residual of 0.01 resolves all of them, which is impossible for a
 * singular matrix. This is harder than solving for a smooth b, so it is allowed more iterations. */
static SolveOutcome solve_probe(Engine *e, const Refinement *f, Iterate *probe, Number *g,
                                uint64_t seed) {
    const double target = 0.01;
    const int limit = int_min(f->options->max_iterations, INT_MAX / 4) * 4;
    for (int64_t i = 0; i < probe->residual.count; i++)
        g[i] = sqrt(12) * ((double)random_uniform(seed, (Uint64)i) - 0.5);
    iterate_clear(probe, f->A);
    residual_start(&probe->residual, f->A->rows > f->A->cols ? NULL : g, g);
    SolveOutcome outcome;
    do
        outcome = correct(e, f, probe, target / 2 / probe->residual.norm, limit);
    while (outcome == SOLVE_CONVERGED && !(probe->residual.norm <= target));
    return probe->residual.norm <= target ? SOLVE_CONVERGED : outcome;
}

/* Statistical condition estimation, after Kenney and Laub, SIAM J. Sci. Comput. 15 (1994). Element
 * j of A⁻¹g is about as large as the norm of row j of A⁻¹, and that norm times ‖r‖ bounds the error
 * of xⱼ. A small system takes several samples, because its residual may well attain that bound. */
static SolveOutcome estimate_sensitivity(Engine *e, Refinement *f) {
    const double safety = 10;
    Pool pool = {0};
    Iterate probe = iterate_create(e, &pool, f->A);
    Number *g = pool_numbers(e, &pool, probe.residual.count);
    const int samples = probe.residual.count <= 1000 ? 3 : 1;
    SolveOutcome outcome = engine_ok(e) ? SOLVE_CONVERGED : SOLVE_NOT_FINITE;
    double greatest = 0;
    for (int n = 0; n < samples && outcome == SOLVE_CONVERGED; n++) {
        outcome = solve_probe(e, f, &probe, g, 0x5eed + (uint64_t)n);
        greatest = fmax(greatest, numbers_max_abs(probe.x, f->weights, f->A->cols));
    }
    f->sensitivity = outcome == SOLVE_CONVERGED ? safety * greatest : (double)INFINITY;
    pool_free(e, &pool);
    return outcome;
}

/* Estimates the forward error from the residual, relative to x's largest element. If x is not
 * unique, it returns ‖r‖/‖b‖ instead. The denominator has a floor for a tall A, because x is pure
 * rounding error when b is orthogonal to A's range. */
static double remaining_error(const Refinement *f, double lost) {
    const Iterate *it = &f->solution;
    if (it->residual.norm == 0 && it->rounds == 0)
        return 0;
    const double b_norm = numbers_norm(f->b, f->A->rows);
    if (!f->is_unique)
        return it->residual.norm / b_norm;
    if (isinf(f->sensitivity))
        return f->sensitivity;
    const double least = f->A->rows > f->A->cols ? DBL_EPSILON * b_norm / f->norm : 0;
    return (f->sensitivity * it->residual.norm + lost) /
           fmax(numbers_max_abs(it->x, f->weights, f->A->cols), least);
}

/* Refines until the forward and backward errors of the unrounded x meet the tolerance. It then
 * returns SOLVE_CONVERGED, with f->scale set for that x. */
static SolveOutcome refine(Engine *e, Refinement *f) {
    Iterate *it = &f->solution;
    const double goal = fmax(f->options->tolerance - 4 * DBL_EPSILON, DBL_EPSILON / 4);
    SolveOutcome outcome = SOLVE_CONVERGED;
    for (double error = 1; error > goal || isnan(error);) {
        if (outcome != SOLVE_CONVERGED)
            return outcome;
        outcome = it->residual.norm > 0
                      ? correct(e, f, it, goal / error / 2, f->options->max_iterations)
                      : SOLVE_STALLED;
        if (f->is_unique && isnan(f->sensitivity) && outcome == SOLVE_CONVERGED)
            outcome = estimate_sensitivity(e, f);
        error = remaining_error(f, 0);
        if (error <= goal) {
            backward_scale_set(&f->scale, it->x, f->b, f->weights);
            error = backward_error(&f->scale, &it->residual);
        }
    }
    return SOLVE_CONVERGED;
}

static void start_residual(Refinement *f) {
    residual_start(&f->solution.residual, f->known ? NULL : f->b, NULL);
    if (f->known)
        residual_advance(&f->solution.residual, f->known);
}

/* The backward error is that of x as it is returned, from a residual that is computed anew. If the
 * updated residual has drifted from that one, refinement goes on from it. */
RefinementResult refinement_solve(Engine *e, Refinement *f) {
    Iterate *it = &f->solution;
    iterate_clear(it, f->A);
    start_residual(f);
    RefinementResult result = {.outcome = SOLVE_STALLED};
    for (int pass = 0; pass < 2; pass++) {
        const SolveOutcome outcome = refine(e, f);
        const double error = remaining_error(f, it->rounding);
        if (outcome != SOLVE_CONVERGED)
            backward_scale_set(&f->scale, it->x, f->b, f->weights);
        if (it->rounds > 1) { /* after a single correction, x has no summation error */
            start_residual(f);
            residual_advance(&it->residual, it->x);
        }
        result =
            (RefinementResult){outcome, it->iterations, backward_error(&f->scale, &it->residual),
                               f->is_unique ? error : (double)NAN};
        if (outcome != SOLVE_CONVERGED ||
            (result.backward_error <= f->options->tolerance && error <= f->options->tolerance))
            break;
        result.outcome = SOLVE_STALLED;
        it->rounding = it->idle = 0;
        it->least = (double)INFINITY;
    }
    return result;
}
