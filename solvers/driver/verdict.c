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
    if (choice.normal || choice.is_negated ||
        (choice.method != WISP_METHOD_CG && choice.method != WISP_METHOD_CHOLESKY))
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

bool verdict_if_inconsistent(WispSolveResult *result, const Problem *p, const WispMatrix *B,
                             double tolerance) {
    if (!B || !p->is_hermitian || p->norm == 0 || !host_matrix_has_zero_row_sums(p->A))
        return false;
    for (int64_t j = 0; j < B->cols; j++) {
        Number sum = 0;
        double size = 0;
        for (int64_t i = 0; i < B->rows; i++) {
            sum += host_matrix_at(B, i, j);
            size += number_modulus(host_matrix_at(B, i, j));
        }
        if (number_modulus(sum) > 1000 * fmax(tolerance, 1e-12) * size) {
            SET_VERDICT(
                result, WISP_SINGULAR,
                "the matrix is singular: its rows sum to zero, so no x gives a b unless its "
                "elements sum to zero "
                "too, and those of column %lld do not; subtract their mean, or fix one unknown",
                (long long)j + 1);
            return true;
        }
    }
    return false;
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
static void report_not_converged(WispSolveResult *result, const Solver *solver,
                                 SolveOutcome outcome, double tolerance) {
    const bool is_backward = !(result->backward_error <= tolerance);
    const double error = is_backward ? result->backward_error : result->forward_error;
    SET_VERDICT(result, WISP_SHORT_OF_TOLERANCE,
                "%s did not converge: ", method_names[result->method]);
    if (outcome == SOLVE_ABANDONED) {
        char why[200];
        watch_explain(&solver->watch, why, sizeof why);
        text_append(result->cause, sizeof result->cause, "%s", why);
        return;
    }
    if (isinf(result->forward_error) && result->backward_error < 0.5)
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
static void warn(WispSolveResult *result, bool has_zero_row_sums, double condition) {
    if (has_zero_row_sums)
        text_format(result->warning, sizeof result->warning,
                    "the matrix is singular: its rows sum to zero, so x is one of many solutions");
    else if (condition * (double)REAL_EPSILON > 1e-3)
        text_format(result->warning, sizeof result->warning,
                    "the matrix is ill-conditioned: its condition number is about %.1e after "
                    "equilibration, so rounding its entries to %s may change the first digits of x",
                    condition, precision_name(REAL_PRECISION));
}

static void report_breakdown(WispSolveResult *result, long long fault) {
    const bool needs_definite = result->method == WISP_METHOD_CHOLESKY;
    if (needs_definite && fault > 0)
        SET_VERDICT(result, WISP_NOT_POSITIVE_DEFINITE,
                    INDEFINITE "its leading minor of order %lld is not positive", fault);
    else if (needs_definite)
        SET_VERDICT(result, WISP_NOT_POSITIVE_DEFINITE, INDEFINITE "a pivot is not positive");
    else if (fault > 0)
        SET_VERDICT(result, WISP_SINGULAR,
                    "the matrix is singular: the pivot of column %lld is zero%s", fault,
                    precision_hint);
    else
        SET_VERDICT(result, WISP_SINGULAR, "the matrix is singular: a pivot is zero");
}

static bool is_singular_to_precision(WispSolveResult *result, const Direct *direct,
                                     double condition, bool is_square) {
    const double epsilon = direct_epsilon(direct);
    const WispPrecision precision = epsilon > DBL_EPSILON ? WISP_F32 : WISP_F64;
    if (!(condition * epsilon >= 0.1))
        return false;
    SET_VERDICT(
        result, WISP_SINGULAR,
        "the matrix is singular%s to the precision of %s: its condition number is %.1e or more%s",
        is_square ? "" : " (rank-deficient)", precision_name(precision), condition,
        precision == WISP_F32 ? precision_hint : "");
    return true;
}

bool verdict_of_factors(WispSolveResult *result, const Direct *direct, double condition,
                        bool is_square) {
    if (direct->fault)
        report_breakdown(result, direct->fault);
    else if (condition * direct_epsilon(direct) < 1)
        warn(result, false, condition);
    else
        is_singular_to_precision(result, direct, condition, is_square);
    return result->verdict == WISP_SOLVED;
}

/* Returns whether the matrix is to blame for a failed solve, and then sets the verdict. */
static bool blames_matrix(Engine *e, WispSolveResult *result, const Problem *p,
                          const Solver *solver) {
    const int64_t fault = solver->direct.fault;
    if (fault <= 0 && has_empty_line(e, result, p->A))
        return true;
    if (fault && solver->choice.normal)
        SET_VERDICT(result, WISP_SHORT_OF_TOLERANCE,
                    "the normal equations are singular to working precision");
    else if (fault)
        report_breakdown(result, fault);
    return fault || (!solver->choice.is_pinned &&
                     is_singular_to_precision(result, &solver->direct, solver->condition,
                                              solver->is_square));
}

/* An iteration that a better method may follow does not call the matrix singular. */
static void report_shortfall(WispSolveResult *result, const Solver *solver, SolveOutcome outcome,
                             bool has_zero_row_sums, double tolerance) {
    const bool is_tentative =
        isfinite(solver->choice.allowance) && !method_is_direct(result->method);
    if (has_zero_row_sums && !is_tentative)
        SET_VERDICT(
            result, WISP_SINGULAR,
            "the matrix is singular: its rows sum to zero, and %s found no x that gives b%s",
            method_names[result->method],
            outcome == SOLVE_UNFINISHED ? " within --max-iterations" : "");
    else if (outcome == SOLVE_INDEFINITE && result->method == WISP_METHOD_MINRES)
        SET_VERDICT(
            result, WISP_SHORT_OF_TOLERANCE,
            "minres needs a positive definite preconditioner, and %s is not one for this matrix",
            preconditioner_names[solver->choice.preconditioner]);
    else if (outcome == SOLVE_INDEFINITE && !solver->choice.normal)
        SET_VERDICT(result, WISP_NOT_POSITIVE_DEFINITE, INDEFINITE "cg found a p with pᴴA p ≤ 0");
    else
        report_not_converged(result, solver, outcome, tolerance);
}

void verdict_after_solve(Engine *e, WispSolveResult *result, const Problem *p, const Solver *solver,
                         SolveOutcome outcome, double tolerance) {
    const bool has_zero_row_sums = solver->is_square && host_matrix_has_zero_row_sums(p->A);
    if (solver->declined)
        SET_VERDICT(result, WISP_SHORT_OF_TOLERANCE, "%s", solver->attempt->failure);
    else if (outcome == SOLVE_CONVERGED)
        warn(result, has_zero_row_sums, solver->condition);
    else if (!blames_matrix(e, result, p, solver))
        report_shortfall(result, solver, outcome, has_zero_row_sums, tolerance);
}
