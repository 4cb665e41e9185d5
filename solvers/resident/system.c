#include "solvers/resident/system.h"

#include "base/clock.h"
#include "base/methods.h"
#include "base/text.h"
#include "solvers/driver/linear_system.h"
#include "solvers/driver/verdict.h"
#include "solvers/resident/dense.h"
#include "solvers/resident/iteration.h"

typedef struct {
    Engine *e;
    Pool pool;
    UserOperator A, M;
    Oriented B;
    Matrix X, R; /* the solution; and B, or a residual, by columns */
    WispSolveOptions options;
    WispSolveResult *result;
} System;

/* The greater, or NaN if either is. */
static double worse(double worst, double value) {
    return isnan(worst) || value <= worst ? worst : value;
}

static void load_right_sides(const System *s) {
    matrix_copy(s->e, s->R, s->B.stored, s->B.op);
}

static void load_residuals(const System *s) {
    load_right_sides(s);
    matrix_gemm(s->e, s->R, -1, s->A.matrix.stored, s->A.matrix.op, s->X, MATRIX_PLAIN, 1);
}

/* The normwise backward error of the equilibrated system. */
static double backward_error(const System *s, const DenseFactors *f) {
    Pool pool = {0};
    const double *sizes[3];
    for (int n = 0; n < 2; n++) {
        (n == 0 ? load_right_sides : load_residuals)(s);
        dense_scale_rows(s->e, s->R, f->row_scales);
        sizes[n] = dense_column_norms(s->e, &pool, s->R);
    }
    const Matrix scaled = pool_matrix(s->e, &pool, s->X.rows, s->X.cols, s->X.values.size);
    matrix_copy(s->e, scaled, s->X, MATRIX_PLAIN);
    dense_scale_rows(s->e, scaled, f->inverse_column_scales);
    sizes[2] = dense_column_norms(s->e, &pool, scaled);
    double worst = 0;
    for (int64_t j = 0; sizes[2] && j < s->X.cols; j++)
        worst = worse(worst,
                      sizes[1][j] == 0 ? 0 : sizes[1][j] / (f->norm * sizes[2][j] + sizes[0][j]));
    pool_free(s->e, &pool);
    return worst;
}

/* The worst ‖b − A x‖₂ / ‖b‖₂. */
static double relative_residual(const System *s) {
    Pool pool = {0};
    const int count = (int)s->R.cols;
    const Scalar norms = pool_scalars(s->e, &pool, 2 * count);
    ScalarValue *values =
        pool_host(s->e, &pool, 2 * (int64_t)count * (int64_t)sizeof *values, NULL);
    for (int n = 0; n < 2; n++) {
        (n == 0 ? load_right_sides : load_residuals)(s);
        for (int j = 0; j < count; j++)
            array_norm(s->e, scalar_after(norms, 2 * j + n), matrix_column(s->e, s->R, j));
    }
    if (values)
        scalar_download_many(s->e, values, norms, 2 * count);
    double worst = 0;
    for (const ScalarValue *v = values; values && v < values + 2 * (int64_t)count; v += 2)
        worst = worse(worst, (double)v[1].wide / (v[0].wide > 0 ? (double)v[0].wide : 1));
    pool_free(s->e, &pool);
    return worst;
}

/* Steps of refinement in the working precision repair what the growth of pivots has cost. */
static void refine(System *s, const DenseFactors *f) {
    enum { MOST_STEPS = 3 };
    WispSolveResult *r = s->result;
    const Matrix step = pool_matrix(s->e, &s->pool, s->X.rows, s->X.cols, s->X.values.size);
    r->backward_error = backward_error(s, f);
    for (; r->backward_error > (double)REAL_EPSILON && r->iterations < MOST_STEPS;
         r->iterations++) {
        load_residuals(s);
        dense_solve(s->e, f, step, s->R);
        array_axpy(s->e, s->X.values, 1, step.values);
        r->backward_error = backward_error(s, f);
    }
    r->forward_error = f->condition * fmax(r->backward_error, (double)REAL_EPSILON / 2);
    if (!(r->backward_error <= s->options.tolerance)) {
        r->verdict = WISP_SHORT_OF_TOLERANCE;
        text_format(r->cause, sizeof r->cause,
                    "%s did not converge: the backward error is %.2g after %d steps of refinement",
                    method_names[r->method], r->backward_error, r->iterations);
    }
}

static bool check_finite(Engine *e, Matrix X, const char *message, WispError *error) {
    Pool pool = {0};
    const double *norms = dense_column_norms(e, &pool, X);
    for (int64_t j = 0; norms && j < X.cols; j++)
        if (!isfinite(norms[j]))
            error_set(error, WISP_BAD_INPUT, "%s, in column %lld", message, (long long)j + 1);
    pool_free(e, &pool);
    return error_pass(error, engine_error(e)) && error->status == WISP_OK;
}

static void solve_directly(System *s, WispError *error) {
    WispSolveResult *r = s->result;
    WispAttempt *attempt = solver_log_begin(
        engine_log(s->e), method_names[r->method], "none",
        s->options.method == WISP_METHOD_AUTO ? "the matrix is dense" : "it was asked for");
    const DenseFactors f = dense_factor(s->e, &s->pool, s->A.matrix, r->method, 0);
    r->condition = f.condition;
    if (!engine_ok(s->e))
        return;
    if (!isfinite(f.norm)) {
        error_set(error, WISP_BAD_INPUT, "the matrix is not finite");
    } else if (verdict_of_factors(r, &f.direct, f.condition, s->X.rows == s->R.rows)) {
        dense_solve(s->e, &f, s->X, s->R);
        if (check_finite(s->e, s->X, "the solution is beyond the precision's range", error) &&
            s->R.rows <= s->X.rows)
            refine(s, &f);
        r->residual = relative_residual(s);
    }
    text_format(attempt->failure, sizeof attempt->failure, "%s", r->cause);
}

static void solve_iteratively(System *s) {
    WispSolveResult *r = s->result;
    Iteration iteration;
    iteration_init(&iteration, s->e, &s->A, 0, s->M.A.apply ? &s->M.A : NULL, &s->options);
    r->residual = r->backward_error = 0;
    for (int64_t j = 0; j < s->X.cols && r->verdict == WISP_SOLVED && engine_ok(s->e); j++) {
        const IterationResult column =
            iteration_solve(&iteration, matrix_column(s->e, s->X, j), matrix_column(s->e, s->R, j));
        r->method = iteration.methods[iteration.current];
        r->iterations = int_max(r->iterations, column.iterations);
        r->residual = worse(r->residual, column.residual);
        r->backward_error = worse(r->backward_error, column.backward_error);
        r->verdict = column.is_solved                     ? WISP_SOLVED
                     : column.outcome == SOLVE_INDEFINITE ? WISP_NOT_POSITIVE_DEFINITE
                                                          : WISP_SHORT_OF_TOLERANCE;
        text_format(r->cause, sizeof r->cause, "%s", iteration.attempt->failure);
    }
    pool_free(s->e, &iteration.pool);
}

/* Sets the result's method to a direct one, or leaves the choice among the others open. */
static bool choose_method(System *s, WispError *error) {
    const WispMethod asked = s->options.method;
    const bool is_square = s->A.A.rows == s->A.A.cols, is_function = s->A.given.apply;
    const bool iterates =
        asked == WISP_METHOD_AUTO ? is_function || s->M.A.apply : !method_is_direct(asked);
    s->result->method = asked != WISP_METHOD_AUTO || iterates ? asked
                        : is_square                           ? WISP_METHOD_LU
                                                              : WISP_METHOD_QR;
    const char *name = method_names[asked];
    if (!iterates && (is_function || s->M.A.apply))
        return error_set(error, WISP_BAD_INPUT, "%s is a direct method, which takes no %s", name,
                         is_function ? "function" : "preconditioner");
    if (asked == WISP_METHOD_LDL)
        return error_set(error, WISP_BAD_INPUT, "ldl is for a sparse matrix; use lu");
    if (!is_square && s->result->method != WISP_METHOD_QR)
        return error_set(error, WISP_BAD_INPUT,
                         "a matrix on the engine that is not square is solved only by qr");
    if (!iterates && asked != WISP_METHOD_CHOLESKY)
        return true;
    const bool needs_symmetry =
        asked == WISP_METHOD_CHOLESKY || asked == WISP_METHOD_CG || asked == WISP_METHOD_MINRES;
    return user_operator_probe(s->e, &s->A, error) &&
           (!needs_symmetry || s->A.is_hermitian ||
            error_set(error, WISP_BAD_INPUT, "%s needs a %s matrix, and this is not one", name,
                      s->A.A.is_complex ? "Hermitian" : "symmetric"));
}

static bool prepare(System *s, const WispOperator *A, const WispOperator *M, WispAddress X,
                    const WispArray *B, WispError *error) {
    const WispArray solution = {X, A->matrix.cols, B->cols, A->matrix.cols,
                                .is_complex = B->is_complex};
    Oriented x;
    if (!solve_options_check(&s->options, WISP_PRECONDITIONER_AUTO, error) ||
        !user_operator_init(&s->A, A, "the operator", error) ||
        (M && !user_operator_init(&s->M, M, "the preconditioner", error)) ||
        !oriented_of_array(&s->B, B, "the right-hand side", error) ||
        !oriented_of_array(&x, &solution, "the solution", error))
        return false;
    if (B->rows != A->matrix.rows)
        return error_set(error, WISP_BAD_INPUT,
                         "the right-hand side has %lld rows, and the matrix has %lld",
                         (long long)B->rows, (long long)A->matrix.rows);
    if (B->is_complex != A->matrix.is_complex)
        return error_set(error, WISP_BAD_INPUT,
                         "the matrix and the right-hand side must both be real, or both complex");
    s->X = x.stored;
    s->R = pool_matrix(s->e, &s->pool, B->rows, B->cols, s->X.values.size);
    load_right_sides(s);
    return check_finite(s->e, s->R, "the right-hand side is not finite", error) &&
           choose_method(s, error);
}

bool resident_solve(Engine *e, const WispOperator *A, const WispOperator *preconditioner,
                    WispAddress X, const WispArray *B, const WispSolveOptions *options,
                    WispSolveResult *result, WispError *error) {
    const double started = clock_seconds(), none = (double)NAN;
    System s = {e, .options = *options, .result = result};
    *result = (WispSolveResult){.residual = none,
                                .normal_residual = none,
                                .condition = none,
                                .backward_error = none,
                                .forward_error = none};
    engine_log(e)->count = 0;
    if (prepare(&s, A, preconditioner, X, B, error)) {
        if (method_is_direct(result->method))
            solve_directly(&s, error);
        else
            solve_iteratively(&s);
    }
    pool_free(e, &s.pool);
    result->seconds = clock_seconds() - started;
    return error_pass(error, engine_error(e)) && error->status == WISP_OK;
}
