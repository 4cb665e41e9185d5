#include "solvers/system.h"

#include "base/clock.h"
#include "base/methods.h"
#include "base/text.h"
#include "solvers/refinement.h"
#include "solvers/verdict.h"

typedef struct {
    Problem A, B; /* B's matrix is NULL for b = A·1 */
    Refinement refinement;
    const WispSolveOptions *options;
} System;

/* Gives the power of two by which the refinement's x falls short of the user's. */
static int load_column(const System *s, int64_t column) {
    const Refinement *f = &s->refinement;
    for (int64_t i = 0; i < s->A.A->rows; i++)
        f->b[i] = s->B.A ? host_matrix_at(s->B.A, i, column) : 0;
    if (s->B.A)
        return s->A.exponent - s->B.exponent;
    for (int64_t j = 0; j < s->A.A->cols; j++)
        f->x[j] = -1;
    host_matrix_subtract(f->b, s->A.A, f->x);
    return 0;
}

/* Stops at the first right-hand side that fails. */
static SolveOutcome solve_columns(Engine *e, const System *s, const Solver *solver,
                                  WispSolveResult *result) {
    WispMatrix *X = &result->x;
    SolveOutcome outcome = SOLVE_CONVERGED;
    for (int64_t column = 0; column < X->cols && outcome == SOLVE_CONVERGED; column++) {
        const int exponent = load_column(s, column);
        const Refined one = refinement_solve(e, &s->refinement, solver, s->options);
        for (int64_t i = 0; i < X->rows; i++)
            host_matrix_set(X, i + column * X->rows, number_scaled(s->refinement.x[i], exponent));
        outcome = one.solve.outcome;
        result->residual = fmax(result->residual, one.solve.residual);
        result->normal_residual = fmax(result->normal_residual, one.normal_residual);
        result->iterations = int_max(result->iterations, one.solve.iterations);
    }
    return outcome;
}

/* Gives whether another method could do better. */
static bool attempt(Engine *e, const System *s, Choice choice, WispSolveResult *result) {
    *result = (WispSolveResult){.x = result->x, .notes = result->notes, .method = choice.method};
    result->residual = result->normal_residual = result->condition = (double)NAN;
    if (verdict_beforehand(result, &s->A, choice))
        return true;
    if (choice.normal)
        text_append(result->notes.text, sizeof result->notes.text,
                    "cg works on the normal equations\n");
    Pool pool = {0};
    const Solver *solver = pool_solver(e, &pool, &s->A, choice);
    if (solver) {
        result->condition = solver->condition;
        verdict_afterwards(e, result, &s->A, solver, solve_columns(e, s, solver, result));
    }
    /* Without a zero pivot, what LU calls singular may be the growth of its own pivots. */
    const bool doubtful = solver && choice.method == WISP_METHOD_LU && !solver->direct.fault;
    pool_free(e, &pool);
    return result->verdict != WISP_SOLVED && (result->verdict != WISP_SINGULAR || doubtful);
}

static void attempt_each(Engine *e, const System *s, Choices choices, WispSolveResult *result) {
    for (int n = 0; attempt(e, s, choices.list[n], result) && n + 1 < choices.count; n++)
        text_append(result->notes.text, sizeof result->notes.text, "%s failed, so %s follows: %s\n",
                    method_names[result->method], method_names[choices.list[n + 1].method],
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
    if (!check_options(s->options, error) ||
        !problem_create(e, pool, &s->A, A, B && B->is_complex, "the matrix", error) ||
        (B && !problem_create(e, pool, &s->B, B, false, "the right-hand side", error)))
        return false;
    s->refinement = refinement_create(e, pool, &s->A);
    return engine_ok(e);
}

bool system_solve(Engine *e, const WispMatrix *A, const WispMatrix *B,
                  const WispSolveOptions *options, WispSolveResult *result, WispError *error) {
    const double started = clock_seconds();
    *result = (WispSolveResult){0};
    Pool pool = {0};
    System s = {.options = options};
    if (prepare(e, &pool, &s, A, B, error)) {
        const Choices choices = options->method == WISP_METHOD_AUTO
                                    ? choices_automatic(&s.A, false)
                                    : choices_named(&s.A, options->method, error);
        result->x = host_matrix_dense(A->cols, B ? B->cols : 1,
                                      A->is_complex || (B && B->is_complex), error);
        if (error->status == WISP_OK)
            attempt_each(e, &s, choices, result);
    }
    pool_free(e, &pool);
    error_pass(error, engine_error(e));
    if (error->status == WISP_OK && !isfinite(host_matrix_norm(&result->x, error)))
        error_set(error, WISP_BAD_INPUT, "the solution is beyond the range of a double");
    if (error->status != WISP_OK || result->verdict != WISP_SOLVED)
        host_matrix_free(&result->x);
    result->seconds = clock_seconds() - started;
    return error->status == WISP_OK;
}
