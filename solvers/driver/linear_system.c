#include "solvers/driver/linear_system.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/text.h"
#include "solvers/driver/columns.h"
#include "solvers/driver/verdict.h"

struct LinearSystem {
    Engine *e;
    Pool pool, method_pool;
    Problem A;
    Equilibration equilibrated;
    WispSolveOptions options;
    MethodRequest request; /* `solves` counts the columns so far */
    double planned_solves; /* that count when the list was made */
    MethodList methods;
    int current;    /* the index into `methods` */
    Solver *solver; /* for that method; NULL until it is set up */
    double condition, sensitivity;
    double seconds; /* of its creation, until a result has them */
};

bool solve_options_check(const WispSolveOptions *o, WispPreconditioner preconditioner,
                         WispError *error) {
    return (o->tolerance > 0 && o->tolerance < 1 && o->max_iterations > 0 &&
            (unsigned)o->method < WISP_METHOD_COUNT &&
            (unsigned)preconditioner < WISP_PRECONDITIONER_COUNT) ||
           error_set(error, WISP_BAD_INPUT,
                     "a solve needs a method, a preconditioner, a tolerance between 0 and 1, and "
                     "iterations");
}

static void prepare(LinearSystem *s, const WispMatrix *A, WispError *error) {
    const WispSolveOptions *o = &s->options;
    const double request[] = {o->method, s->request.preconditioner, o->tolerance,
                              o->max_iterations};
    if (!solve_options_check(o, s->request.preconditioner, error) ||
        !problem_create(s->e, &s->pool, &s->A, A, false, "the matrix", error) ||
        !problem_distribute(s->e, &s->pool, &s->A, request, COUNT_OF(request), error) ||
        !method_request_check(&s->A, s->request, error))
        return;
    s->equilibrated = equilibrate(s->e, &s->pool, &s->A);
    s->request.takes_any_solution = s->equilibrated.traits.has_zero_row_sums;
}

LinearSystem *linear_system_create(Engine *e, const WispMatrix *A, const WispSolveOptions *options,
                                   WispPreconditioner preconditioner, WispError *error) {
    const double started = clock_seconds();
    LinearSystem *s = error_calloc(error, 1, sizeof *s);
    if (s) {
        *s = (LinearSystem){e, .options = *options,
                            .request = {options->method, preconditioner,
                                        .max_iterations = options->max_iterations}};
        prepare(s, A, error);
        s->seconds = clock_seconds() - started;
    }
    if (ranks_agree(e, error))
        return s;
    linear_system_destroy(s);
    return NULL;
}

void linear_system_destroy(LinearSystem *s) {
    if (!s)
        return;
    pool_free(s->e, &s->method_pool);
    pool_free(s->e, &s->pool);
    free(s);
}

/* The condition number of the user's matrix, from the factors of the equilibrated one. */
static double condition_of(const LinearSystem *s) {
    const Equilibration *q = &s->equilibrated;
    const Distribution rows = s->A.share.rows, cols = s->A.share.cols;
    if (q->is_uniform || !isfinite(s->solver->condition))
        return s->solver->condition;
    Pool pool = {0};
    double *of_rows = pool_doubles(s->e, &pool, rows.count),
           *of_cols = pool_doubles(s->e, &pool, cols.count);
    double condition = (double)NAN;
    if (of_cols) {
        const int exponent =
            relative_factors(of_rows, q->rows, rows) + relative_factors(of_cols, q->cols, cols);
        const double norm = ldexp(s->A.norm, exponent),
                     *left = rows.whole < cols.whole ? of_rows : of_cols;
        const Direct *d = &s->solver->direct;
        condition = s->solver->choice.normal
                        ? sqrt(direct_scaled_condition(s->e, d, norm * norm, left, left))
                        : direct_scaled_condition(s->e, d, norm, left,
                                                  rows.whole == cols.whole ? of_rows : NULL);
    }
    pool_free(s->e, &pool);
    return condition;
}

static void drop_solver(LinearSystem *s) {
    pool_free(s->e, &s->method_pool);
    s->solver = NULL;
}

/* A bound on the 2-norms of the inverse's rows, which saves the solve that would estimate them; or
 * NaN. Factors that keep most digits give one by their condition number, with a margin since that
 * is an estimate from below. A dominant diagonal gives Varah's (Linear Algebra Appl. 11, 1975). */
static double known_sensitivity(const Equilibration *q, const Solver *solver) {
    const WispMatrix *A = q->scaled.A;
    const double by_rows = q->traits.row_dominance, by_columns = q->traits.column_dominance;
    if (solver->choice.is_sparse && solver->condition * (double)REAL_EPSILON < 1e-4)
        return 10 * sqrt((double)A->rows) * solver->condition / q->scaled.norm;
    if (!q->is_uniform || fmax(by_rows, by_columns) < 0.02)
        return (double)NAN;
    double least = (double)INFINITY;
    for (int64_t i = 0; i < A->rows; i++)
        least = fmin(least, number_modulus(host_matrix_at(A, i, i)));
    return 1 / (least * fmax(by_rows, by_columns / sqrt((double)A->rows)));
}

static void set_up(LinearSystem *s, MethodChoice choice) {
    s->solver = pool_solver(s->e, &s->method_pool, &s->equilibrated, choice);
    s->condition = s->solver ? condition_of(s) : (double)NAN;
    s->sensitivity =
        choice.normal || !s->solver ? (double)NAN : known_sensitivity(&s->equilibrated, s->solver);
}

/* Solves by the current method, and sets the verdict. */
static void attempt(LinearSystem *s, const WispMatrix *B, WispSolveResult *result) {
    Engine *e = s->e;
    const MethodChoice choice = s->methods.list[s->current];
    *result = (WispSolveResult){.x = result->x, .notes = result->notes, .method = choice.method};
    result->residual = result->normal_residual = result->condition = (double)NAN;
    result->backward_error = result->forward_error = (double)NAN;
    if (verdict_before_solve(result, &s->A, choice) ||
        verdict_if_inconsistent(result, &s->A, B, s->options.tolerance))
        return;
    if (choice.normal)
        text_append(result->notes.text, sizeof result->notes.text,
                    "%s works on the normal equations\n", method_names[choice.method]);
    if (s->solver)
        solver_resume(e, s->solver);
    else
        set_up(s, choice);
    if (!s->solver)
        return;
    SolveOutcome outcome = SOLVE_ABANDONED;
    if (solver_is_ready(s->solver)) {
        Pool pool = {0};
        Refinement f =
            refinement_create(e, &pool, &s->equilibrated, s->solver, &s->options,
                              !s->request.takes_any_solution, result->x.cols, result->x.is_complex);
        f.sensitivity = s->sensitivity;
        outcome = columns_solve(e, &f, &s->equilibrated, B, result);
        s->sensitivity = f.sensitivity;
        pool_free(e, &pool);
    }
    result->condition = s->condition;
    verdict_after_solve(e, result, &s->A, s->solver, outcome, s->options.tolerance);
    text_format(s->solver->attempt->failure, sizeof s->solver->attempt->failure, "%s",
                result->cause);
}

/* Unless a pivot is zero, a verdict of singular may be due to the growth of pivots or to squaring
 * the matrix, and QR settles that. */
static int next_method(const LinearSystem *s, const WispSolveResult *result) {
    if (!s->solver || engine_log(s->e)->count == 0)
        return s->methods.count;
    const int next = solver_next_method(s->solver, &s->methods, s->current);
    if (result->verdict != WISP_SINGULAR)
        return next;
    const bool is_doubtful = next < s->methods.count &&
                             s->methods.list[next].method == WISP_METHOD_QR &&
                             !s->solver->direct.fault;
    return is_doubtful ? next : s->methods.count;
}

static ShortText name_of(MethodChoice choice) {
    ShortText name;
    text_format(name.text, sizeof name.text, "%s", method_names[choice.method]);
    if (choice.preconditioner != WISP_PRECONDITIONER_NONE)
        text_append(name.text, sizeof name.text, " with %s",
                    preconditioner_names[choice.preconditioner]);
    return name;
}

static void attempt_each(LinearSystem *s, const WispMatrix *B, WispSolveResult *result) {
    for (attempt(s, B, result); result->verdict != WISP_SOLVED && engine_ok(s->e);
         attempt(s, B, result)) {
        const int next = next_method(s, result);
        if (engine_log(s->e)->count > 0) /* or b was refused before the solver saw it */
            drop_solver(s);
        if (next >= s->methods.count)
            return;
        text_append(result->notes.text, sizeof result->notes.text, "%s failed, so %s follows: %s\n",
                    name_of(s->methods.list[s->current]).text, name_of(s->methods.list[next]).text,
                    result->cause);
        s->current = next;
    }
}

/* A kept iterative method gives way to a factorisation once the solves so far would have paid for
 * that. The question comes up whenever their number has doubled. */
static void plan(LinearSystem *s, int64_t columns) {
    s->request.solves += (double)columns;
    if (s->solver &&
        (method_is_direct(s->solver->choice.method) || s->request.solves < 2 * s->planned_solves))
        return;
    const MethodList methods = method_list(s->e, &s->equilibrated, s->request);
    const bool is_news =
        method_is_direct(methods.list[0].method) && !method_is_direct(s->methods.list[0].method);
    s->planned_solves = s->request.solves;
    if (s->solver && !is_news)
        return;
    drop_solver(s);
    s->methods = methods;
    s->current = 0;
}

static bool check_right_side(LinearSystem *s, const WispMatrix *B, WispError *error) {
    const int64_t rows = s->A.A->rows;
    if (B && B->rows != rows)
        return error_set(error, WISP_BAD_INPUT,
                         "the right-hand side has %lld rows, and the matrix has %lld",
                         (long long)B->rows, (long long)rows);
    Pool pool = {0};
    Problem checked = {0};
    const bool is_valid =
        !B || problem_create(s->e, &pool, &checked, B, false, "the right-hand side", error);
    pool_free(s->e, &pool);
    const double summary[] = {B ? (double)B->cols : 0, B && B->is_complex, checked.norm};
    return is_valid && problem_check_alike(s->e, &s->A, summary, COUNT_OF(summary), error);
}

bool linear_system_solve(LinearSystem *s, const WispMatrix *B, WispSolveResult *result,
                         WispError *error) {
    Engine *e = s->e;
    const double started = clock_seconds() - s->seconds;
    s->seconds = 0;
    *result = (WispSolveResult){0};
    engine_log(e)->count = 0;
    if (check_right_side(s, B, error))
        result->x = host_matrix_dense(s->A.A->cols, B ? B->cols : 1,
                                      s->A.A->is_complex || (B && B->is_complex), error);
    if (result->x.values) {
        plan(s, result->x.cols);
        attempt_each(s, B, result);
    }
    error_pass(error, engine_error(e));
    if (error->status == WISP_OK && result->verdict == WISP_SOLVED &&
        !isfinite(host_matrix_norm(&result->x, error)))
        error_set(error, WISP_BAD_INPUT, "the solution is beyond the range of a double");
    if (method_is_direct(s->options.method) && result->verdict == WISP_SHORT_OF_TOLERANCE &&
        isnan(result->residual))
        error_set(error, WISP_BAD_INPUT, "%s; use an iterative method, or auto", result->cause);
    if (!ranks_agree(e, error) || result->verdict != WISP_SOLVED)
        host_matrix_free(&result->x);
    result->seconds = clock_seconds() - started;
    return error->status == WISP_OK;
}
