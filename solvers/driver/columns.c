#include "solvers/driver/columns.h"

#include <limits.h>

static int least_of(const int *exponents, int64_t count) {
    int least = INT_MAX;
    for (int64_t n = 0; n < count; n++)
        least = int_min(least, exponents[n]);
    return least;
}

/* Loads the default right-hand side A·1, in equilibrated form. Returns the exponent of the power of
 * two that was divided out. */
static int load_row_sums(Engine *e, const Refinement *f, const Equilibration *q, RightSide *side) {
    const Distribution d = f->A->cols;
    const int least = least_of(q->cols, d.whole), *cols = q->cols + d.first;
    for (int64_t j = 0; j < d.count; j++)
        side->known[j] = -ldexp(1, least - cols[j]);
    accumulator_set(side->solution.residual.r, NULL);
    host_share_accumulate(e, side->solution.residual.r, -1, f->A, false, side->known);
    accumulator_high(side->b, side->solution.residual.r);
    return -least;
}

/* Loads a column of B, with the row scaling applied and its largest element near 1. Returns the
 * exponent of the power of two that was divided out. */
static int load_column(Engine *e, const Refinement *f, const Equilibration *q, RightSide *side,
                       const WispMatrix *B, int64_t column) {
    const Distribution d = f->A->rows;
    const int *rows = q->rows + d.first;
    int greatest = INT_MIN;
    for (int64_t i = 0; i < d.count; i++) {
        side->b[i] = host_matrix_at(B, d.first + i, column);
        if (side->b[i] != 0)
            greatest = int_max(
                greatest, ilogb(fmax(fabs(creal(side->b[i])), fabs(cimag(side->b[i])))) + rows[i]);
    }
    const double of_all = distributed_max(e, d, greatest);
    greatest = of_all > INT_MIN ? (int)of_all : 0;
    for (int64_t i = 0; i < d.count; i++)
        side->b[i] = number_scaled(side->b[i], rows[i] - greatest);
    return greatest;
}

/* Returns ‖v‖ with a scaling undone, up to a factor that depends only on the exponents. It
 * overwrites v. */
static double unscaled_norm(Engine *e, Distribution d, Number *v, const int *exponents) {
    const int least = least_of(exponents, d.whole);
    for (int64_t n = 0; n < d.count; n++)
        v[n] = number_scaled(v[n], least - exponents[d.first + n]);
    return host_norm(e, d, v);
}

/* Unlike fmax, it keeps a NaN, which stands for a figure that is not known. */
static double worse_of(double x, double y) {
    return isnan(x) || x > y ? x : y;
}

/* Updates the result's worst ‖b − Ax‖/‖b‖ and ‖Aᴴ(b − Ax)‖/‖Aᴴb‖, in the user's original
 * scaling. */
static void record_residuals(Engine *e, const Refinement *f, const Equilibration *q,
                             RightSide *side, WispSolveResult *result) {
    Residual *r = &side->solution.residual;
    const Distribution rows = f->A->rows, cols = f->A->cols;
    const bool is_tall = rows.whole > cols.whole;
    const double plain = unscaled_norm(e, rows, r->rounded, q->rows);
    const double normal = is_tall ? unscaled_norm(e, cols, r->values, q->cols) : 0;
    residual_start(e, r, side->b, NULL);
    result->residual = worse_of(
        result->residual, plain == 0 ? 0 : plain / unscaled_norm(e, rows, r->rounded, q->rows));
    if (is_tall)
        result->normal_residual =
            worse_of(result->normal_residual,
                     normal == 0 ? 0 : normal / unscaled_norm(e, cols, r->values, q->cols));
}

/* Gives every rank the whole solution, in the user's units. */
static void store_column(Engine *e, const Refinement *f, const Equilibration *q,
                         const RightSide *side, int exponent, WispMatrix *X, int64_t column) {
    Pool pool = {0};
    const Number *x = pool_gathered(e, &pool, f->A->cols, side->solution.x, sizeof *x);
    for (int64_t i = 0; x && i < X->rows; i++)
        host_matrix_set(X, i + column * X->rows, number_scaled(x[i], exponent + q->cols[i]));
    pool_free(e, &pool);
}

static SolveOutcome solve_batch(Engine *e, Refinement *f, const Equilibration *q,
                                const WispMatrix *B, int64_t first, int *exponents,
                                WispSolveResult *result) {
    const int count = (int)fmin(f->capacity, (double)(result->x.cols - first));
    for (int n = 0; n < count; n++)
        exponents[n] =
            B ? load_column(e, f, q, &f->sides[n], B, first + n) : load_row_sums(e, f, q, f->sides);
    refinement_start(e, f, count);
    for (int n = 0; n < count; n++) {
        const RefinementResult one = refinement_finish(e, f, &f->sides[n]);
        store_column(e, f, q, &f->sides[n], exponents[n], &result->x, first + n);
        record_residuals(e, f, q, &f->sides[n], result);
        result->backward_error = worse_of(result->backward_error, one.backward_error);
        result->forward_error = worse_of(result->forward_error, one.forward_error);
        result->iterations = int_max(result->iterations, one.iterations);
        if (one.outcome != SOLVE_CONVERGED)
            return one.outcome;
    }
    return SOLVE_CONVERGED;
}

SolveOutcome columns_solve(Engine *e, Refinement *f, const Equilibration *q, const WispMatrix *B,
                           WispSolveResult *result) {
    Pool pool = {0};
    int *exponents = pool_host(e, &pool, f->capacity * (int64_t)sizeof *exponents, NULL);
    if (exponents && !B)
        f->sides[0].known = pool_numbers(e, &pool, f->A->cols.count);
    SolveOutcome outcome = exponents && engine_ok(e) ? SOLVE_CONVERGED : SOLVE_NOT_FINITE;
    result->residual = result->backward_error = result->forward_error = 0;
    if (f->A->rows.whole > f->A->cols.whole)
        result->normal_residual = 0;
    for (int64_t first = 0; first < result->x.cols && outcome == SOLVE_CONVERGED;
         first += f->capacity) {
        outcome = solve_batch(e, f, q, B, first, exponents, result);
        solver_log_report(engine_log(e), f->solver->attempt);
    }
    pool_free(e, &pool);
    return outcome;
}
