#include "solvers/verdict.h"

#include "base/fields.h"
#include "base/methods.h"
#include "base/text.h"

#define RULE(result, kind, ...) \
    ((result)->verdict = (kind), text_format((result)->cause, sizeof(result)->cause, __VA_ARGS__))
#define INDEFINITE "the matrix is not positive definite: "

static const char *const wider = REAL_PRECISION == WISP_F32 ? "; --precision=f64 may help" : "";

bool verdict_beforehand(WispSolveResult *result, const Problem *p, Choice choice) {
    if (choice.normal || (choice.method != WISP_METHOD_CG && choice.method != WISP_METHOD_CHOLESKY))
        return false;
    const int64_t row = problem_nonpositive_row(p);
    if (!p->is_hermitian)
        RULE(result, WISP_NOT_POSITIVE_DEFINITE, INDEFINITE "it is not %s at row %lld, column %lld",
             p->A->is_complex ? "Hermitian" : "symmetric", (long long)p->asymmetry[0] + 1,
             (long long)p->asymmetry[1] + 1);
    else if (row >= 0)
        RULE(result, WISP_NOT_POSITIVE_DEFINITE,
             INDEFINITE "its diagonal is not positive in row %lld", (long long)row + 1);
    return !p->is_hermitian || row >= 0;
}

/* The one kind of singularity that an iterative method can be sure of. */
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
        RULE(result, WISP_SINGULAR, "the matrix is singular: %s %lld holds only zeros",
             line < A->rows ? "row" : "column",
             (long long)(line < A->rows ? line : line - A->rows) + 1);
    return line < end;
}

static void rule_on_iteration(WispSolveResult *result, SolveOutcome outcome) {
    const bool is_tall = !isnan(result->normal_residual);
    RULE(result, WISP_SHORT_OF_TOLERANCE,
         "%s did not converge: the %sresidual %s %.2g after %d iterations",
         method_names[result->method], is_tall ? "normal " : "",
         outcome == SOLVE_UNFINISHED ? "is" : "stopped falling at",
         is_tall ? result->normal_residual : result->residual, result->iterations);
    if (method_is_direct(result->method))
        text_append(
            result->cause, sizeof result->cause,
            " of refinement; at a condition number of about %.1e, rounding allows no less%s",
            result->condition, wider);
    else
        text_append(result->cause, sizeof result->cause, "%s",
                    outcome == SOLVE_UNFINISHED ? "; --max-iterations allows more" : wider);
}

/* A solve may lose as many digits as the condition number has. */
static void warn(WispSolveResult *result) {
    const double loss = result->condition * (double)REAL_EPSILON;
    if (loss > 1e-3)
        text_format(result->warning, sizeof result->warning,
                    "the matrix is %s %s: its condition number is about %.1e, so x may %s%s",
                    loss >= 1 ? "singular or too ill-conditioned for" : "ill-conditioned for",
                    precision_name(REAL_PRECISION), result->condition,
                    loss >= 1 ? "be one of many, or have no correct digit"
                              : "have few correct digits",
                    wider);
}

void verdict_afterwards(Engine *e, WispSolveResult *result, const Problem *p, const Solver *solver,
                        SolveOutcome outcome) {
    const long long fault = solver->direct.fault;
    const bool square = p->A->rows == p->A->cols;
    if (fault && result->method == WISP_METHOD_LU)
        RULE(result, WISP_SINGULAR, "the matrix is singular: the pivot of column %lld is zero%s",
             fault, wider);
    else if (fault)
        RULE(result, WISP_NOT_POSITIVE_DEFINITE,
             INDEFINITE "its leading minor of order %lld is not", fault);
    else if (outcome == SOLVE_CONVERGED)
        warn(result);
    else if (result->condition * (double)REAL_EPSILON >= 0.1)
        RULE(result, WISP_SINGULAR,
             "the matrix is singular%s to the precision of %s: its condition number is %.1e or "
             "more%s",
             square ? "" : " (rank-deficient)", precision_name(REAL_PRECISION), result->condition,
             wider);
    else if (has_empty_line(e, result, p->A))
        return;
    else if (outcome == SOLVE_INDEFINITE && !solver->choice.normal)
        RULE(result, WISP_NOT_POSITIVE_DEFINITE, INDEFINITE "cg found a p with pᴴA p ≤ 0");
    else
        rule_on_iteration(result, outcome);
}
