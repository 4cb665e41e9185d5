#include "solvers/driver/linear_system.h"

#include <limits.h>

#include "base/clock.h"
#include "base/methods.h"
#include "base/text.h"
#include "solvers/driver/refinement.h"
#include "solvers/driver/verdict.h"

typedef struct {
    Problem A;
    Equilibration equilibrated;
    const WispMatrix *B;
    bool is_unique; /* false if A·1 = 0, as for a Laplacian with no fixed value */
    const WispSolveOptions *options;
} System;

static int least_of(const int *exponents, int64_t count) {
    int least = INT_MAX;
    for (int64_t n = 0; n < count; n++)
        least = int_min(least, exponents[n]);
    return least;
}

/* Loads the default right-hand side A·1, in equilibrated form. Returns the exponent of the power of
 * two that was divided out. */
static int load_row_sums(Engine *e, const System *s, Refinement *f) {
    const Distribution d = f->A->cols;
    const int least = least_of(s->equilibrated.cols, d.whole),
              *cols = s->equilibrated.cols + d.first;
    for (int64_t j = 0; j < d.count; j++)
        f->known[j] = -ldexp(1, least - cols[j]);
    accumulator_set(f->solution.residual.r, NULL);
    host_share_accumulate(e, f->solution.residual.r, -1, f->A, false, f->known);
    accumulator_high(f->b, f->solution.residual.r);
    return -least;
}

/* Loads a column of B, with the row scaling applied and its largest element near 1. Returns the
 * exponent of the power of two that was divided out. */
static int load_column(Engine *e, const System *s, Refinement *f, int64_t column) {
    const Distribution d = f->A->rows;
    const int *rows = s->equilibrated.rows + d.first;
    int greatest = INT_MIN;
    for (int64_t i = 0; i < d.count; i++) {
        f->b[i] = host_matrix_at(s->B, d.first + i, column);
        if (f->b[i] != 0)
            greatest = int_max(greatest,
                               ilogb(fmax(fabs(creal(f->b[i])), fabs(cimag(f->b[i])))) + rows[i]);
    }
    const double of_all = distributed_max(e, d, greatest);
    greatest = of_all > INT_MIN ? (int)of_all : 0;
    for (int64_t i = 0; i < d.count; i++)
        f->b[i] = number_scaled(f->b[i], rows[i] - greatest);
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
static void record_residuals(Engine *e, const Equilibration *q, Refinement *f,
                             WispSolveResult *result) {
    Residual *r = &f->solution.residual;
    const Distribution rows = f->A->rows, cols = f->A->cols;
    const bool is_tall = rows.whole > cols.whole;
    const double plain = unscaled_norm(e, rows, r->rounded, q->rows);
    const double normal = is_tall ? unscaled_norm(e, cols, r->values, q->cols) : 0;
    residual_start(e, r, f->b, NULL);
    result->residual = worse_of(
        result->residual, plain == 0 ? 0 : plain / unscaled_norm(e, rows, r->rounded, q->rows));
    if (is_tall)
        result->normal_residual =
            worse_of(result->normal_residual,
                     normal == 0 ? 0 : normal / unscaled_norm(e, cols, r->values, q->cols));
}

/* Gives every rank the whole solution, in the user's units. */
static void store_column(Engine *e, const Equilibration *q, const Refinement *f, int exponent,
                         WispMatrix *X, int64_t column) {
    Pool pool = {0};
    const Number *x = pool_gathered(e, &pool, f->A->cols, f->solution.x, sizeof *x);
    for (int64_t i = 0; x && i < X->rows; i++)
        host_matrix_set(X, i + column * X->rows, number_scaled(x[i], exponent + q->cols[i]));
    pool_free(e, &pool);
}

/* Stops at the first right-hand side that fails. */
static SolveOutcome solve_columns(Engine *e, Pool *pool, const System *s, const Solver *solver,
                                  WispSolveResult *result) {
    const Equilibration *q = &s->equilibrated;
    Refinement f = refinement_create(e, pool, q, solver, s->options, s->is_unique);
    f.known = s->B ? NULL : pool_numbers(e, pool, f.A->cols.count);
    WispMatrix *X = &result->x;
    SolveOutcome outcome = engine_ok(e) ? SOLVE_CONVERGED : SOLVE_NOT_FINITE;
    result->residual = result->backward_error = result->forward_error = 0;
    if (f.A->rows.whole > f.A->cols.whole)
        result->normal_residual = 0;
    for (int64_t column = 0; column < X->cols && outcome == SOLVE_CONVERGED; column++) {
        const int exponent = s->B ? load_column(e, s, &f, column) : load_row_sums(e, s, &f);
        const RefinementResult one = refinement_solve(e, &f);
        store_column(e, q, &f, exponent, X, column);
        outcome = one.outcome;
        record_residuals(e, q, &f, result);
        result->backward_error = worse_of(result->backward_error, one.backward_error);
        result->forward_error = worse_of(result->forward_error, one.forward_error);
        result->iterations = int_max(result->iterations, one.iterations);
    }
    return outcome;
}

/* The condition number of the user's matrix, from the factors of the equilibrated one. */
static double condition_of(Engine *e, Pool *pool, const System *s, const Solver *solver) {
    const Equilibration *q = &s->equilibrated;
    const int64_t rows = s->A.A->rows, cols = s->A.A->cols;
    if (q->is_uniform || isnan(solver->condition))
        return solver->condition;
    double *of_rows = pool_doubles(e, pool, rows), *of_cols = pool_doubles(e, pool, cols);
    if (!engine_ok(e))
        return (double)NAN;
    const int exponent = relative_factors(of_rows, q->rows, s->A.share.rows) +
                         relative_factors(of_cols, q->cols, s->A.share.cols);
    return direct_scaled_condition(e, &solver->direct, ldexp(s->A.norm, exponent),
                                   rows < cols ? of_rows : of_cols, rows == cols ? of_rows : NULL);
}

/* Solves by one method. Returns whether it failed in a way that another method might not. */
static bool attempt(Engine *e, const System *s, MethodChoice choice, WispSolveResult *result) {
    *result = (WispSolveResult){.x = result->x, .notes = result->notes, .method = choice.method};
    result->residual = result->normal_residual = result->condition = (double)NAN;
    result->backward_error = result->forward_error = (double)NAN;
    if (verdict_before_solve(result, &s->A, choice))
        return true;
    if (choice.normal)
        text_append(result->notes.text, sizeof result->notes.text,
                    "cg works on the normal equations\n");
    Pool pool = {0};
    const Solver *solver = pool_solver(e, &pool, &s->equilibrated.scaled, choice);
    if (solver) {
        result->condition = condition_of(e, &pool, s, solver);
        const SolveOutcome outcome = solve_columns(e, &pool, s, solver, result);
        verdict_after_solve(e, result, &s->A, solver, outcome, s->options->tolerance);
    }
    /* Unless a pivot is zero, LU's verdict of singular may be due to pivot growth alone. */
    const bool doubtful = solver && choice.method == WISP_METHOD_LU && !solver->direct.fault;
    pool_free(e, &pool);
    return result->verdict != WISP_SOLVED && (result->verdict != WISP_SINGULAR || doubtful);
}

static void attempt_each(Engine *e, const System *s, MethodList methods, WispSolveResult *result) {
    for (int n = 0; attempt(e, s, methods.list[n], result) && n + 1 < methods.count && engine_ok(e);
         n++)
        text_append(result->notes.text, sizeof result->notes.text, "%s failed, so %s follows: %s\n",
                    method_names[result->method], method_names[methods.list[n + 1].method],
                    result->cause);
    if (methods.omits_direct && result->verdict == WISP_SHORT_OF_TOLERANCE)
        text_append(result->cause, sizeof result->cause,
                    "; on one rank, auto would also try a factorisation");
}

static bool check_options(const WispSolveOptions *o, WispError *error) {
    return (o->tolerance > 0 && o->tolerance < 1 && o->max_iterations > 0 &&
            (unsigned)o->method < WISP_METHOD_COUNT) ||
           error_set(error, WISP_BAD_INPUT,
                     "a solve needs a method, a tolerance between 0 and 1, and iterations");
}

static bool prepare(Engine *e, Pool *pool, System *s, const WispMatrix *A, const WispMatrix *B,
                    WispError *error) {
    if (B && B->rows != A->rows) {
        error_set(error, WISP_BAD_INPUT,
                  "the right-hand side has %lld rows, and the matrix has %lld", (long long)B->rows,
                  (long long)A->rows);
        return false;
    }
    Problem checked = {0};
    if (!check_options(s->options, error) ||
        !problem_create(e, pool, &s->A, A, B && B->is_complex, "the matrix", error) ||
        (B && !problem_create(e, pool, &checked, B, false, "the right-hand side", error)))
        return false;
    const WispSolveOptions *o = s->options;
    const double request[] = {o->method, o->tolerance, o->max_iterations, B ? (double)B->cols : 0,
                              checked.norm};
    if (!problem_distribute(e, pool, &s->A, request, sizeof request / sizeof *request, error))
        return false;
    s->equilibrated = equilibrate(e, pool, &s->A);
    s->is_unique = !problem_has_constant_null_vector(&s->A);
    return engine_ok(e);
}

bool linear_system_solve(Engine *e, const WispMatrix *A, const WispMatrix *B,
                         const WispSolveOptions *options, WispSolveResult *result,
                         WispError *error) {
    const double started = clock_seconds();
    *result = (WispSolveResult){0};
    Pool pool = {0};
    System s = {.B = B, .options = options};
    if (prepare(e, &pool, &s, A, B, error)) {
        const MethodList methods = options->method == WISP_METHOD_AUTO
                                       ? method_list_automatic(&s.A, false)
                                       : method_list_named(&s.A, options->method, error);
        result->x = host_matrix_dense(A->cols, B ? B->cols : 1,
                                      A->is_complex || (B && B->is_complex), error);
        if (error->status == WISP_OK)
            attempt_each(e, &s, methods, result);
    }
    pool_free(e, &pool);
    error_pass(error, engine_error(e));
    if (error->status == WISP_OK && result->verdict == WISP_SOLVED &&
        !isfinite(host_matrix_norm(&result->x, error)))
        error_set(error, WISP_BAD_INPUT, "the solution is beyond the range of a double");
    if (!ranks_agree(e, error) || result->verdict != WISP_SOLVED)
        host_matrix_free(&result->x);
    result->seconds = clock_seconds() - started;
    return error->status == WISP_OK;
}
