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

/* Loads the default right-hand side A·1, in equilibrated form. Returns the exponent of the power of
 * two that was divided out. */
static int load_row_sums(const System *s, Refinement *f) {
    const int *cols = s->equilibrated.cols;
    int least = INT_MAX;
    for (int64_t j = 0; j < f->A->cols; j++)
        least = int_min(least, cols[j]);
    for (int64_t j = 0; j < f->A->cols; j++)
        f->known[j] = -ldexp(1, least - cols[j]);
    accumulator_set(f->solution.residual.r, NULL);
    accumulator_add(f->solution.residual.r, -1, f->A, false, f->known);
    accumulator_high(f->b, f->solution.residual.r);
    return -least;
}

/* Loads a column of B, with the row scaling applied and its largest element near 1. Returns the
 * exponent of the power of two that was divided out. */
static int load_column(const System *s, Refinement *f, int64_t column) {
    const int *rows = s->equilibrated.rows;
    int greatest = INT_MIN;
    for (int64_t i = 0; i < f->A->rows; i++) {
        f->b[i] = host_matrix_at(s->B, i, column);
        if (f->b[i] != 0)
            greatest = int_max(greatest,
                               ilogb(fmax(fabs(creal(f->b[i])), fabs(cimag(f->b[i])))) + rows[i]);
    }
    greatest = greatest == INT_MIN ? 0 : greatest;
    for (int64_t i = 0; i < f->A->rows; i++)
        f->b[i] = number_scaled(f->b[i], rows[i] - greatest);
    return greatest;
}

/* Returns ‖v‖ with a scaling undone, up to a factor that depends only on the exponents. It
 * overwrites v. */
static double unscaled_norm(Number *v, const int *exponents, int64_t count) {
    int least = INT_MAX;
    for (int64_t n = 0; n < count; n++)
        least = int_min(least, exponents[n]);
    for (int64_t n = 0; n < count; n++)
        v[n] = number_scaled(v[n], least - exponents[n]);
    return numbers_norm(v, count);
}

/* Unlike fmax, it keeps a NaN, which stands for a figure that is not known. */
static double worse_of(double x, double y) {
    return isnan(x) || x > y ? x : y;
}

/* Updates the result's worst ‖b − Ax‖/‖b‖ and ‖Aᴴ(b − Ax)‖/‖Aᴴb‖, in the user's original
 * scaling. */
static void record_residuals(const Equilibration *q, Refinement *f, WispSolveResult *result) {
    Residual *r = &f->solution.residual;
    const int64_t rows = f->A->rows, cols = f->A->cols;
    const double plain = unscaled_norm(r->rounded, q->rows, rows);
    const double normal = rows > cols ? unscaled_norm(r->values, q->cols, cols) : 0;
    residual_start(r, f->b, NULL);
    result->residual = worse_of(result->residual,
                                plain == 0 ? 0 : plain / unscaled_norm(r->rounded, q->rows, rows));
    if (rows > cols)
        result->normal_residual =
            worse_of(result->normal_residual,
                     normal == 0 ? 0 : normal / unscaled_norm(r->values, q->cols, cols));
}

/* Stops at the first right-hand side that fails. */
static SolveOutcome solve_columns(Engine *e, Pool *pool, const System *s, const Solver *solver,
                                  WispSolveResult *result) {
    const Equilibration *q = &s->equilibrated;
    Refinement f = refinement_create(e, pool, q, solver, s->options, s->is_unique);
    f.known = s->B ? NULL : pool_numbers(e, pool, f.A->cols);
    WispMatrix *X = &result->x;
    SolveOutcome outcome = engine_ok(e) ? SOLVE_CONVERGED : SOLVE_NOT_FINITE;
    result->residual = result->backward_error = result->forward_error = 0;
    if (f.A->rows > f.A->cols)
        result->normal_residual = 0;
    for (int64_t column = 0; column < X->cols && outcome == SOLVE_CONVERGED; column++) {
        const int exponent = s->B ? load_column(s, &f, column) : load_row_sums(s, &f);
        const RefinementResult one = refinement_solve(e, &f);
        for (int64_t i = 0; i < X->rows; i++)
            host_matrix_set(X, i + column * X->rows,
                            number_scaled(f.solution.x[i], exponent + q->cols[i]));
        outcome = one.outcome;
        record_residuals(q, &f, result);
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
    const int exponent =
        relative_factors(of_rows, q->rows, rows) + relative_factors(of_cols, q->cols, cols);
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
    for (int n = 0; attempt(e, s, methods.list[n], result) && n + 1 < methods.count; n++)
        text_append(result->notes.text, sizeof result->notes.text, "%s failed, so %s follows: %s\n",
                    method_names[result->method], method_names[methods.list[n + 1].method],
                    result->cause);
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
    Problem checked;
    if (!check_options(s->options, error) ||
        !problem_create(e, pool, &s->A, A, B && B->is_complex, "the matrix", error) ||
        (B && !problem_create(e, pool, &checked, B, false, "the right-hand side", error)))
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
    if (error->status != WISP_OK || result->verdict != WISP_SOLVED)
        host_matrix_free(&result->x);
    result->seconds = clock_seconds() - started;
    return error->status == WISP_OK;
}
