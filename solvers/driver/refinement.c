#include "solvers/driver/refinement.h"

#include <limits.h>
#include <string.h>

#include "engine/random.h"

enum { MAX_BATCH = 32 };
enum { STALL_ROUNDS = 3 }; /* rounds within which the residual must halve */

static Iterate iterate_create(Engine *e, Pool *pool, const HostShare *A) {
    return (Iterate){.x = pool_numbers(e, pool, A->cols.count),
                     .residual = residual_create(e, pool, A)};
}

static void iterate_clear(Iterate *it, const HostShare *A) {
    *it = (Iterate){.x = it->x, .residual = it->residual};
    memset(it->x, 0, (size_t)A->cols.count * sizeof *it->x);
}

/* Each side of a batch takes about a hundred bytes for each row. */
static int batch_size(const HostShare *A, const Solver *solver, int64_t columns) {
    const int64_t most =
        (1 << 22) / (A->rows.whole > A->cols.whole ? A->rows.whole : A->cols.whole) + 1;
    return method_is_direct(solver->choice.method)
               ? (int)fmin(fmin((double)most, MAX_BATCH), (double)columns)
               : 1;
}

Refinement refinement_create(Engine *e, Pool *pool, const Equilibration *q, Solver *solver,
                             const WispSolveOptions *options, bool is_unique, int64_t columns,
                             bool is_complex) {
    const HostShare *A = &q->scaled.share;
    Refinement f = {A, q->scaled.norm, solver, options, is_unique, .sensitivity = (double)NAN};
    f.capacity = batch_size(A, solver, columns);
    f.parts = is_complex && !solver->is_complex ? 2 : 1;
    f.weights = pool_doubles(e, pool, A->cols.count);
    f.sides = pool_host(e, pool, f.capacity * (int64_t)sizeof *f.sides, NULL);
    for (int n = 0; f.sides && n < f.capacity; n++)
        f.sides[n] = (RightSide){pool_numbers(e, pool, A->rows.count),
                                 .solution = iterate_create(e, pool, A)};
    f.scale = backward_scale_create(e, pool, A);
    const Distribution equations = residual_equations(A);
    f.step =
        pool_numbers(e, pool, A->cols.count > equations.count ? A->cols.count : equations.count);
    f.imaginary = pool_numbers(e, pool, f.parts == 2 ? equations.count : 0);
    f.wide_step = pool_accumulator(e, pool, A->rows.whole < A->cols.whole ? A->cols.count : 0);
    f.block = pool_multivector(e, pool, equations, (int64_t)f.capacity * f.parts,
                               element_size(solver->is_complex));
    if (engine_ok(e))
        relative_factors(f.weights, q->cols, A->cols);
    return f;
}

/* Puts a residual in the block. It is normalised for the engine, so it cannot underflow. */
static void upload_residual(Engine *e, const Refinement *f, const Residual *r, int place) {
    for (int part = 0; part < f->parts; part++) {
        for (int64_t i = 0; i < r->equations.count; i++)
            f->step[i] = (part ? cimag(r->values[i]) : r->values[i]) / r->norm;
        numbers_upload(e, multivector_column(e, f->block, place * f->parts + part), f->step);
    }
}

static SolveResult solve_block(Engine *e, const Refinement *f, int count, double reduction,
                               int max_iterations) {
    const double tolerance = fmax(fmin(reduction, 0.1), 8 * (double)REAL_EPSILON);
    return solver_apply(e, f->solver, multivector_head(e, f->block, (int64_t)count * f->parts),
                        tolerance, max_iterations);
}

/* Takes the correction step ≈ A⁺r from the block. For a wide A the host applies Aᴴ, so that the
 * step lies in the range of Aᴴ and x stays the minimum-norm solution. */
static void download_step(Engine *e, const Refinement *f, const Residual *r, int place) {
    numbers_download(e, f->step, multivector_column(e, f->block, (int64_t)place * f->parts));
    if (f->parts == 2) {
        numbers_download(e, f->imaginary, multivector_column(e, f->block, 2 * place + 1));
        for (int64_t i = 0; i < r->equations.count; i++)
            f->step[i] = number_of(creal(f->step[i]), creal(f->imaginary[i]));
    }
    if (f->A->rows.whole < f->A->cols.whole) {
        accumulator_set(f->wide_step, NULL);
        host_share_accumulate(e, f->wide_step, 1, f->A, true, f->step);
        accumulator_high(f->step, f->wide_step);
    }
    for (int64_t j = 0; j < f->A->cols.count; j++)
        f->step[j] *= r->norm;
}

/* Adds a solve's result to the iterate. Returns SOLVE_CONVERGED if another step may follow. */
static SolveOutcome take_step(Engine *e, const Refinement *f, Iterate *it, int place,
                              SolveResult part) {
    download_step(e, f, &it->residual, place);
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

/* One refinement step, which aims to multiply the residual by `reduction`. */
static SolveOutcome correct(Engine *e, const Refinement *f, Iterate *it, double reduction,
                            int max_iterations) {
    upload_residual(e, f, &it->residual, 0);
    return take_step(e, f, it, 0, solve_block(e, f, 1, reduction, max_iterations));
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
static double remaining_error(Engine *e, const Refinement *f, const RightSide *side, double lost) {
    const Iterate *it = &side->solution;
    if (it->residual.norm == 0 && it->rounds == 0)
        return 0;
    const double b_norm = host_norm(e, f->A->rows, side->b);
    if (!f->is_unique)
        return it->residual.norm / b_norm;
    if (isinf(f->sensitivity))
        return f->sensitivity;
    const double least = f->A->rows.whole > f->A->cols.whole ? DBL_EPSILON * b_norm / f->norm : 0;
    return (f->sensitivity * it->residual.norm + lost) /
           fmax(host_max_abs(e, f->A->cols, it->x, f->weights), least);
}

static double goal_of(const Refinement *f) {
    return fmax(f->options->tolerance - 4 * DBL_EPSILON, DBL_EPSILON / 4);
}

/* The error that is left after a correction; or once the forward error meets the goal, the backward
 * error, with f->scale set for it. */
static double assess(Engine *e, Refinement *f, RightSide *side) {
    const Iterate *it = &side->solution;
    if (f->is_unique && isnan(f->sensitivity) && side->outcome == SOLVE_CONVERGED && it->rounds > 0)
        side->outcome = estimate_sensitivity(e, f);
    const double error = remaining_error(e, f, side, 0);
    if (!(error <= goal_of(f)))
        return error;
    backward_scale_set(e, &f->scale, it->x, side->b, f->weights);
    return backward_error(e, &f->scale, &it->residual);
}

/* Refines until the forward and backward errors of the unrounded x meet the tolerance. It then
 * returns SOLVE_CONVERGED, with f->scale set for that x. */
static SolveOutcome refine(Engine *e, Refinement *f, RightSide *side, double error) {
    Iterate *it = &side->solution;
    for (; !(error <= goal_of(f)); error = assess(e, f, side)) {
        if (side->outcome != SOLVE_CONVERGED)
            return side->outcome;
        side->outcome = it->residual.norm > 0
                            ? correct(e, f, it, goal_of(f) / error / 2, f->options->max_iterations)
                            : SOLVE_STALLED;
    }
    return side->outcome = SOLVE_CONVERGED;
}

static void start_residual(Engine *e, RightSide *side) {
    residual_start(e, &side->solution.residual, side->known ? NULL : side->b, NULL);
    if (side->known)
        residual_advance(e, &side->solution.residual, side->known);
}

/* One correction for each side whose forward error may still be too large. */
static void correct_together(Engine *e, Refinement *f, int count) {
    RightSide *chosen[MAX_BATCH];
    int places = 0;
    for (RightSide *side = f->sides; side < f->sides + count; side++)
        if (side->outcome == SOLVE_CONVERGED && side->solution.residual.norm > 0 &&
            (side->solution.rounds == 0 || remaining_error(e, f, side, 0) > goal_of(f))) {
            upload_residual(e, f, &side->solution.residual, places);
            chosen[places++] = side;
        }
    const SolveResult result = places > 0 ? solve_block(e, f, places, 0, 1) : (SolveResult){0};
    for (int n = 0; n < places; n++)
        chosen[n]->outcome = take_step(e, f, &chosen[n]->solution, n, result);
    if (places > 0 && f->is_unique && isnan(f->sensitivity) &&
        chosen[0]->outcome == SOLVE_CONVERGED)
        chosen[0]->outcome = estimate_sensitivity(e, f);
}

void refinement_start(Engine *e, Refinement *f, int count) {
    for (RightSide *side = f->sides; side < f->sides + count; side++) {
        iterate_clear(&side->solution, f->A);
        start_residual(e, side);
        side->outcome = SOLVE_CONVERGED;
    }
    for (int round = 0; count > 1 && round < 2; round++)
        correct_together(e, f, count);
}

/* The backward error is that of x as it is returned, from a residual that is computed anew. If the
 * updated residual has drifted from that one, refinement goes on from it. */
RefinementResult refinement_finish(Engine *e, Refinement *f, RightSide *side) {
    Iterate *it = &side->solution;
    RefinementResult result = {.outcome = SOLVE_STALLED};
    for (int pass = 0; pass < 2; pass++) {
        const SolveOutcome outcome =
            refine(e, f, side, pass == 0 && it->rounds > 0 ? assess(e, f, side) : 1);
        const double error = remaining_error(e, f, side, it->rounding);
        if (outcome != SOLVE_CONVERGED)
            backward_scale_set(e, &f->scale, it->x, side->b, f->weights);
        if (it->rounds > 1) { /* after a single correction, x has no summation error */
            start_residual(e, side);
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
