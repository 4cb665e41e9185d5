#include "solvers/driver/solver.h"

#include "solvers/driver/cost_model.h"
#include "solvers/host_sparse.h"
#include "solvers/preconditioners/amg.h"
#include "solvers/preconditioners/ilu.h"
#include "solvers/preconditioners/jacobi.h"

static void describe(Engine *e, Solver *s, const char *details) {
    text_format(s->details, sizeof s->details, "%s", details);
    text_format(s->attempt->details, sizeof s->attempt->details, "%s", details);
    solver_log_report(engine_log(e), s->attempt);
}

static Distribution equations_of(const Solver *s, const Problem *p) {
    return s->is_wide ? p->share.rows : p->share.cols;
}

static const WispMatrix *pool_normal_matrix(Engine *e, Pool *pool, const Solver *s,
                                            const Problem *p) {
    Pool scratch = {0};
    const WispMatrix *A = pool_sparse(e, &scratch, p->A), *adjoint = pool_adjoint(e, &scratch, A);
    const WispMatrix *product =
        s->is_wide ? pool_product(e, pool, A, adjoint) : pool_product(e, pool, adjoint, A);
    pool_free(e, &scratch);
    return product;
}

/* Doubling one diagonal entry of a Hermitian matrix with A·1 = 0 selects the solution that is 0
 * there. A trace more on the others serves a graph in several pieces, and refinement takes it out
 * again. Any other matrix may hardly feel one row, and gets only a trace that the engine can see.
 */
static void pinned_row(const void *context, int64_t i, SparseRow *row) {
    const Problem *p = context;
    for (int32_t n = p->A->starts[i]; n < p->A->starts[i + 1]; n++)
        row_add(row, p->A->columns[n], host_matrix_value(p->A, n));
    const Number diagonal = host_matrix_at(p->A, i, i);
    const double share = !p->is_hermitian ? 16 * (double)REAL_EPSILON
                         : i == 0         ? 1
                                          : 16 * DBL_EPSILON;
    row_add(row, (int32_t)i, diagonal == 0 ? 1 : diagonal * share);
}

/* The square sparse matrix that the method works on. */
static const WispMatrix *pool_system(Engine *e, Pool *pool, const Solver *s, const Problem *p) {
    const WispMatrix *A =
        s->choice.normal ? pool_normal_matrix(e, pool, s, p) : pool_sparse(e, pool, p->A);
    return A && s->choice.is_pinned
               ? pool_rows(e, pool, A->rows, A->cols, A->is_complex, pinned_row,
                           &(Problem){A, .is_hermitian = p->is_hermitian})
               : A;
}

static void set_up_sparse_factors(Engine *e, Pool *pool, Solver *s, const Problem *p) {
    Pool scratch = {0};
    const WispMatrix *A = pool_system(e, &scratch, s, p);
    if (A)
        s->factors = pool_sparse_factors(e, pool, equations_of(s, p), A,
                                         method_factor_kind(p, s->choice.method));
    const FactorForecast *f = &s->factors.forecast;
    char text[sizeof s->details];
    text_format(text, sizeof text, "%s: %.2g operations and %s", f->method, f->operations,
                text_of_bytes(f->bytes).text);
    describe(e, s, text);
    s->declined = f->bytes > f->free_bytes ? DECLINED_AS_TOO_LARGE
                  : cost_of_factors(f, s->factors.rows.whole, 1) > s->choice.allowance
                      ? DECLINED_AS_SLOWER
                      : DECLINED_NOT;
    if (s->declined == DECLINED_AS_TOO_LARGE)
        text_format(s->attempt->failure, sizeof s->attempt->failure,
                    "its factors need %s, and %s are free", text_of_bytes(f->bytes).text,
                    text_of_bytes(f->free_bytes).text);
    else if (s->declined)
        text_format(s->attempt->failure, sizeof s->attempt->failure,
                    "it would take %.2g operations, so iterating is likely to be faster",
                    f->operations);
    else if (A)
        s->direct = direct_create_sparse(e, pool, &s->factors);
    pool_free(e, &scratch);
}

static void set_up_direct(Engine *e, Pool *pool, Solver *s, const Problem *p) {
    if (s->choice.is_sparse)
        set_up_sparse_factors(e, pool, s, p);
    else
        s->direct = direct_create(e, pool, s->choice.method, pool_dense_copy(e, pool, p->A));
    if (!solver_is_ready(s) || !engine_ok(e))
        return;
    s->condition = s->choice.is_pinned ? (double)INFINITY
                   : s->choice.normal  ? sqrt(direct_condition(e, &s->direct, p->norm * p->norm))
                                       : direct_condition(e, &s->direct, p->norm);
}

static void normal_apply(Engine *e, const void *self, Array y, Array x) {
    const Solver *s = self;
    operator_apply(e, s->between, s->first, x);
    operator_apply(e, y, s->second, s->between);
}

static Operator pool_normal(Engine *e, Pool *pool, Solver *s, const HostShare *A, Operator plain) {
    Pool scratch = {0};
    const WispMatrix *on_host = pool_adjoint(e, &scratch, A->own_columns);
    const Operator adjoint =
        engine_ok(e) ? pool_operator(e, pool, on_host, A->cols, A->rows) : plain;
    pool_free(e, &scratch);
    s->first = s->is_wide ? adjoint : plain;
    s->second = s->is_wide ? plain : adjoint;
    s->between = operator_columns(e, pool, s->first, 1).values;
    return (Operator){s->second.rows,        s->second.rows,
                      plain.is_complex,      s,
                      .apply = normal_apply, .distribution = s->second.distribution};
}

/* A vector of ones in the user's units, up to a factor; NULL if it is one in the solver's too. */
static const double *pool_constant(Engine *e, Pool *pool, const Solver *s, const Equilibration *q) {
    const int64_t n = equations_of(s, &q->scaled).whole;
    const int *exponents = s->is_wide ? q->rows : q->cols;
    double *constant = q->is_uniform ? NULL : pool_doubles(e, pool, n);
    if (constant)
        relative_factors(constant, exponents, distribution_local(n));
    for (int64_t i = 0; constant && i < n; i++)
        constant[i] = constant[i] > 0x1p-400 ? 1 / constant[i] : 0x1p400;
    return constant;
}

static Operator pool_preconditioner(Engine *e, Pool *pool, Solver *s, const Equilibration *q,
                                    const Problem *p, Operator A) {
    const MethodChoice c = s->choice;
    const bool definite = c.method == WISP_METHOD_CG || c.method == WISP_METHOD_MINRES;
    if (c.preconditioner == WISP_PRECONDITIONER_NONE)
        return operator_identity(A.rows, A.is_complex);
    if (c.preconditioner == WISP_PRECONDITIONER_JACOBI)
        return c.normal ? pool_normal_jacobi(e, pool, &p->share)
                        : pool_jacobi(e, pool, &p->share, definite);
    Pool scratch = {0};
    ShortText details = {""};
    const WispMatrix *whole = pool_system(e, &scratch, s, p);
    Operator M = {0};
    if (engine_ok(e) && c.preconditioner == WISP_PRECONDITIONER_ILU)
        M = pool_ilu(e, pool, whole, operator_distribution(A), definite, &details);
    else if (engine_ok(e))
        M = pool_amg(e, pool, A, whole, p->is_hermitian || c.normal,
                     pool_constant(e, &scratch, s, q), &details);
    pool_free(e, &scratch);
    describe(e, s, details.text);
    return M;
}

static void set_up_krylov(Engine *e, Pool *pool, Solver *s, const Equilibration *q, Problem p) {
    Pool scratch = {0};
    Operator A = problem_operator(e, pool, &p);
    if (s->choice.normal) {
        host_share_add_columns(e, &scratch, &p.share, p.A);
        A = pool_normal(e, pool, s, &p.share, A);
    }
    const Operator M = pool_preconditioner(e, pool, s, q, &p, A);
    pool_free(e, &scratch);
    s->krylov = krylov_create(e, pool, s->choice.method, A, M);
    s->krylov.watch = &s->watch;
    s->right_side = operator_columns(e, pool, A, 1).values;
}

static void begin_attempt(Engine *e, Solver *s, const char *reason) {
    const MethodChoice c = s->choice;
    s->attempt = solver_log_begin(
        engine_log(e), method_names[c.method],
        method_is_direct(c.method) ? "" : preconditioner_names[c.preconditioner], reason);
}

Solver *pool_solver(Engine *e, Pool *pool, const Equilibration *q, MethodChoice choice) {
    Solver *s = pool_host(e, pool, sizeof *s, NULL);
    if (!s)
        return NULL;
    const WispMatrix *A = q->scaled.A;
    *s = (Solver){choice, A->rows == A->cols, A->rows < A->cols, A->is_complex,
                  .condition = (double)NAN};
    begin_attempt(e, s, choice.reason);
    Pool scratch = {0};
    const Problem p = choice.is_negated ? problem_negated(e, &scratch, &q->scaled) : q->scaled;
    if (engine_ok(e) && method_is_direct(choice.method))
        set_up_direct(e, pool, s, &p);
    else if (engine_ok(e))
        set_up_krylov(e, pool, s, q, p);
    pool_free(e, &scratch);
    return engine_ok(e) ? s : NULL;
}

void solver_resume(Engine *e, Solver *s) {
    begin_attempt(e, s, "its setup was kept from an earlier solve");
    text_format(s->attempt->details, sizeof s->attempt->details, "%s", s->details);
}

/* If Cholesky's factors were declined, so would the next be. Once a factorisation that pivots has
 * been made and has failed, iterating will not do better. */
int solver_next_method(const Solver *s, const MethodList *methods, int current) {
    const bool is_last_word = method_is_direct(s->choice.method) &&
                              s->choice.method != WISP_METHOD_CHOLESKY && !s->declined;
    int next = current + 1;
    while (next < methods->count &&
           ((s->declined && methods->list[next].is_sparse) ||
            (is_last_word && methods->list[next].method != WISP_METHOD_QR)))
        next++;
    return next;
}

static SolveResult iterate(Engine *e, Solver *s, Array x, double tolerance, int max_iterations) {
    if (s->choice.normal && s->is_square)
        operator_apply(e, s->right_side, s->second, x);
    else
        array_copy(e, s->right_side, x);
    array_clear(e, x);
    s->watch = watch_start(engine_log(e), s->attempt, s->choice.allowance, max_iterations);
    return krylov_solve(e, &s->krylov, x, s->right_side, tolerance, max_iterations);
}

SolveResult solver_apply(Engine *e, Solver *s, Matrix X, double tolerance, int max_iterations) {
    SolveResult worst = {.outcome = SOLVE_CONVERGED};
    if (!solver_is_ready(s)) {
        array_clear(e, X.values);
        return (SolveResult){.outcome = s->declined ? SOLVE_ABANDONED
                                        : s->choice.method == WISP_METHOD_CHOLESKY
                                            ? SOLVE_INDEFINITE
                                            : SOLVE_SINGULAR};
    }
    if (method_is_direct(s->choice.method))
        direct_solve_block(e, &s->direct, X);
    for (int64_t j = 0; !method_is_direct(s->choice.method) && j < X.cols; j++) {
        const Array x = multivector_column(e, X, j);
        if (worst.outcome != SOLVE_CONVERGED && worst.outcome != SOLVE_STALLED) {
            array_clear(e, x);
            continue;
        }
        const SolveResult one = iterate(e, s, x, tolerance, max_iterations);
        worst = (SolveResult){one.outcome == SOLVE_CONVERGED ? worst.outcome : one.outcome,
                              int_max(worst.iterations, one.iterations),
                              fmax(worst.residual, one.residual)};
    }
    if (s->choice.is_negated)
        array_scale(e, X.values, -1);
    return worst;
}
