#include "solvers/driver/refinement.h"

#include <limits.h>
#include <string.h>

#include "engine/random.h"

enum { STALL_ROUNDS = 3 }; /* rounds within which the residual must halve */

static Iterate iterate_create(Engine *e, Pool *pool, const HostShare *A) {
    return (Iterate){.x = pool_numbers(e, pool, A->cols.count),
                     .residual = residual_create(e, pool, A)};
}

static void iterate_clear(Iterate *it, const HostShare *A) {
    *it = (Iterate){.x = it->x, .residual = it->residual};
    memset(it->x, 0, (size_t)A->cols.count * sizeof *it->x);
}

Refinement refinement_create(Engine *e, Pool *pool, const Equilibration *q, const Solver *solver,
                             const WispSolveOptions *options, bool is_unique) {
    const HostShare *A = &q->scaled.share;
    Refinement f = {A, q->scaled.norm, solver, options, is_unique, .sensitivity = (double)NAN};
    f.weights = pool_doubles(e, pool, A->cols.count);
    f.b = pool_numbers(e, pool, A->rows.count);
    f.solution = iterate_create(e, pool, A);
    f.scale = backward_scale_create(e, pool, A);
    const Distribution equations = f.solution.residual.equations;
    f.step =
        pool_numbers(e, pool, A->cols.count > equations.count ? A->cols.count : equations.count);
    f.wide_step = pool_accumulator(e, pool, A->rows.whole < A->cols.whole ? A->cols.count : 0);
    f.from = pool_multivector(e, pool, equations, 1, element_size(q->scaled.A->is_complex)).values;
    f.to = pool_multivector(e, pool, equations, 1, element_size(q->scaled.A->is_complex)).values;
    if (engine_ok(e))
        relative_factors(f.weights, q->cols, A->cols);
    return f;
}

/* Solves for the correction step ≈ A⁺r. The residual is normalised for the engine, so it cannot
 * underflow. For a wide A the host applies Aᴴ, so that the step lies in the range of Aᴴ and x stays
 * the minimum-norm solution. */
static SolveResult find_step(Engine *e, const Refinement *f, const Residual *r, double reduction,
                             int max_iterations) {
    for (int64_t i = 0; i < r->equations.count; i++)
        f->step[i] = r->values[i] / r->norm;
    numbers_upload(e, f->from, f->step);
    array_clear(e, f->to);
    const double tolerance = fmax(fmin(reduction, 0.1), 8 * (double)REAL_EPSILON);
    const SolveResult result =
        solver_apply(e, f->solver, f->to, f->from, tolerance, max_iterations);
    numbers_download(e, f->step, f->to);
    if (f->A->rows.whole < f->A->cols.whole) {
        accumulator_set(f->wide_step, NULL);
        host_share_accumulate(e, f->wide_step, 1, f->A, true, f->step);
        accumulator_high(f->step, f->wide_step);
    }
    for (int64_t j = 0; j < f->A->cols.count; j++)
        f->step[j] *= r->norm;
    return result;
}

/* One refinement step, which aims to multiply the residual by `reduction`. Returns SOLVE_CONVERGED
 * if another step may follow. */
static SolveOutcome correct(Engine *e, const Refinement *f, Iterate *it, double reduction,
                            int max_iterations) {
    const SolveResult part = find_step(e, f, &it->residual, reduction, max_iterations);
    it->iterations += method_is_direct(f->solver->choice.method) ? it->rounds > 0 : part.iterations;
    if (!isfinite(host_norm(e, f->A->cols, f->step)))
        return part.outcome == SOLVE_CONVERGED ? SOLVE_NOT_FINITE : part.outcome;
    for (int64_t j = 0; j < f->A->cols.count; j++)
        it->x[j] += f->step[j];
    const double greatest = host_max_abs(e, f->A->cols, it->x, f->weights);
    it->rounding +=
        fmin(DBL_EPSILON / 2 * greatest, host_max_abs(e, f->A->cols, f->step, f->weights));
    residual_advance(e, &it->residual, f->step);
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
    const Distribution d = probe->residual.equations;
    for (int64_t i = 0; i < d.count; i++)
        g[i] = sqrt(12) * ((double)random_uniform(seed, (Uint64)(d.first + i)) - 0.5);
    iterate_clear(probe, f->A);
    residual_start(e, &probe->residual, f->A->rows.whole > f->A->cols.whole ? NULL : g, g);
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
    Number *g = pool_numbers(e, &pool, probe.residual.equations.count);
    const int samples = probe.residual.equations.whole <= 1000 ? 3 : 1;
    SolveOutcome outcome = engine_ok(e) ? SOLVE_CONVERGED : SOLVE_NOT_FINITE;
    double greatest = 0;
    for (int n = 0; n < samples && outcome == SOLVE_CONVERGED; n++) {
        outcome = solve_probe(e, f, &probe, g, 0x5eed + (uint64_t)n);
        greatest = fmax(greatest, host_max_abs(e, f->A->cols, probe.x, f->weights));
    }
    f->sensitivity = outcome == SOLVE_CONVERGED ? safety * greatest : (double)INFINITY;
    pool_free(e, &pool);
    return outcome;
}

/* Estimates the forward error from the residual, relative to x's largest element. If x is not
 * unique, it returns ‖r‖/‖b‖ instead. The denominator has a floor for a tall A, because x is pure
 * rounding error when b is orthogonal to A's range. */
static double remaining_error(Engine *e, const Refinement *f, double lost) {
    const Iterate *it = &f->solution;
    if (it->residual.norm == 0 && it->rounds == 0)
        return 0;
    const double b_norm = host_norm(e, f->A->rows, f->b);
    if (!f->is_unique)
        return it->residual.norm / b_norm;
    if (isinf(f->sensitivity))
        return f->sensitivity;
    const double least = f->A->rows.whole > f->A->cols.whole ? DBL_EPSILON * b_norm / f->norm : 0;
    return (f->sensitivity * it->residual.norm + lost) /
           fmax(host_max_abs(e, f->A->cols, it->x, f->weights), least);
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
        error = remaining_error(e, f, 0);
        if (error <= goal) {
            backward_scale_set(e, &f->scale, it->x, f->b, f->weights);
            error = backward_error(e, &f->scale, &it->residual);
        }
    }
    return SOLVE_CONVERGED;
}

static void start_residual(Engine *e, Refinement *f) {
    residual_start(e, &f->solution.residual, f->known ? NULL : f->b, NULL);
    if (f->known)
        residual_advance(e, &f->solution.residual, f->known);
}

/* The backward error is that of x as it is returned, from a residual that is computed anew. If the
 * updated residual has drifted from that one, refinement goes on from it. */
RefinementResult refinement_solve(Engine *e, Refinement *f) {
    Iterate *it = &f->solution;
    iterate_clear(it, f->A);
    start_residual(e, f);
    RefinementResult result = {.outcome = SOLVE_STALLED};
    for (int pass = 0; pass < 2; pass++) {
        const SolveOutcome outcome = refine(e, f);
        const double error = remaining_error(e, f, it->rounding);
        if (outcome != SOLVE_CONVERGED)
            backward_scale_set(e, &f->scale, it->x, f->b, f->weights);
        if (it->rounds > 1) { /* after a single correction, x has no summation error */
            start_residual(e, f);
            residual_advance(e, &it->residual, it->x);
        }
        result =
            (RefinementResult){outcome, it->iterations, backward_error(e, &f->scale, &it->residual),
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
