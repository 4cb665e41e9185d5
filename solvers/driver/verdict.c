#include "solvers/driver/verdict.h"

#include "base/fields.h"
#include "base/methods.h"
#include "base/text.h"

#define SET_VERDICT(result, kind, ...) \
    ((result)->verdict = (kind), text_format((result)->cause, sizeof(result)->cause, __VA_ARGS__))
#define INDEFINITE "the matrix is not positive definite: "

static const char *const precision_hint =
    REAL_PRECISION == WISP_F32 ? "; --precision=f64 may help" : "";

bool verdict_before_solve(WispSolveResult *result, const Problem *p, MethodChoice choice) {
    if (choice.normal || (choice.method != WISP_METHOD_CG && choice.method != WISP_METHOD_CHOLESKY))
        return false;
    const int64_t row = problem_nonpositive_row(p);
    if (!p->is_hermitian)
        SET_VERDICT(result, WISP_NOT_POSITIVE_DEFINITE,
                    INDEFINITE "it is not %s at row %lld, column %lld",
                    p->A->is_complex ? "Hermitian" : "symmetric", (long long)p->asymmetry[0] + 1,
                    (long long)p->asymmetry[1] + 1);
    else if (row >= 0)
        SET_VERDICT(result, WISP_NOT_POSITIVE_DEFINITE,
                    INDEFINITE "its diagonal is not positive in row %lld", (long long)row + 1);
    return !p->is_hermitian || row >= 0;
}

/* Looks for a row or column of zeros, which proves singularity even for an iterative method. */
static bool has_empty_line(Engine *e, WispSolveResult *result, const WispMatrix *A) {
    Pool pool = {0};
    bool *filled = pool_host(e, &pool, A->rows + A->cols, NULL);
    if (filled)
        FOR_ENTRIES (n, i, j, A)
            if (host_matrix_value(A, n) != 0)
                filled[i] = filled[A->rows + j] = true;
    const int64_t end = A->rows + (A->rows >= A->cols ? A->cols : 0);
    int64_t line = A->rows > A->cols ? A->rows : 0;
    while (filled && line < end && filled[line])
        line++;
    pool_free(e, &pool);
    if (line < end)
        SET_VERDICT(result, WISP_SINGULAR, "the matrix is singular: %s %lld holds only zeros",
                    line < A->rows ? "row" : "column",
                    (long long)(line < A->rows ? line : line - A->rows) + 1);
    return line < end;
}

/* Reports which error missed the tolerance. */
static void report_not_converged(WispSolveResult *result, SolveOutcome outcome, double tolerance) {
    const bool is_backward = !(result->backward_error <= tolerance);
    const double error = is_backward ? result->backward_error : result->forward_error;
    SET_VERDICT(result, WISP_SHORT_OF_TOLERANCE,
                "%s did not converge: ", method_names[result->method]);
    if (isinf(result->forward_error))
        text_append(result->cause, sizeof result->cause,
                    "the backward error is %.2g, but the error of x has no bound, as the matrix is "
                    "singular or too ill-conditioned for this method",
                    result->backward_error);
    else
        text_append(result->cause, sizeof result->cause, "the %s error %s %.2g after %d %s",
                    is_backward || isnan(error) ? "backward" : "forward",
                    outcome == SOLVE_UNFINISHED ? "is" : "stopped falling at",
                    isnan(error) ? result->backward_error : error, result->iterations,
                    method_is_direct(result->method) ? "steps of refinement" : "iterations");
    if (method_is_direct(result->method))
        text_append(result->cause, sizeof result->cause, "; the condition number is about %.1e",
                    result->condition);
    text_append(result->cause, sizeof result->cause, "%s",
                outcome == SOLVE_UNFINISHED ? "; --max-iterations allows more" : precision_hint);
}

/* Warns about a solved system that is singular, or so ill-conditioned that rounding its entries
 * matters. */
static void warn(WispSolveResult *result, const Problem *p, double condition) {
    if (problem_has_constant_null_vector(p))
        text_format(result->warning, sizeof result->warning,
                    "the matrix is singular: its rows sum to zero, so x is one of many solutions");
    else if (condition * (double)REAL_EPSILON > 1e-3)
        text_format(result->warning, sizeof result->warning,
                    "the matrix is ill-conditioned: its condition number is about %.1e after "
                    "equilibration, so rounding its entries to %s may change the first digits of x",
                    condition, precision_name(REAL_PRECISION));
}

void verdict_after_solve(Engine *e, WispSolveResult *result, const Problem *p, const Solver *solver,
                         SolveOutcome outcome, double tolerance) {
    const long long fault = solver->direct.fault;
    const bool square = p->A->rows == p->A->cols;
    if (fault && result->method == WISP_METHOD_LU)
        SET_VERDICT(result, WISP_SINGULAR,
                    "the matrix is singular: the pivot of column %lld is zero%s", fault,
                    precision_hint);
    else if (fault)
        SET_VERDICT(result, WISP_NOT_POSITIVE_DEFINITE,
                    INDEFINITE "its leading minor of order %lld is not positive", fault);
    else if (outcome == SOLVE_CONVERGED)
        warn(result, p, solver->condition);
    else if (solver->condition * (double)REAL_EPSILON >= 0.1)
        SET_VERDICT(
            result, WISP_SINGULAR,
            "the matrix is singular%s to the precision of %s: its condition number is %.1e or "
            "more%s",
            square ? "" : " (rank-deficient)", precision_name(REAL_PRECISION), solver->condition,
            precision_hint);
    else if (has_empty_line(e, result, p->A))
        return;
    else if (problem_has_constant_null_vector(p))
        SET_VERDICT(
            result, WISP_SINGULAR,
            "the matrix is singular: its rows sum to zero, and %s found no x that gives b%s",
            method_names[result->method],
            outcome == SOLVE_UNFINISHED ? " within --max-iterations" : "");
    else if (outcome == SOLVE_INDEFINITE && !solver->choice.normal)
        SET_VERDICT(result, WISP_NOT_POSITIVE_DEFINITE, INDEFINITE "cg found a p with pᴴA p ≤ 0");
    else
        report_not_converged(result, outcome, tolerance);
}
