#include "solvers/driver/solver.h"

/* The diagonal for the Jacobi preconditioner. An entry that is zero or negligible in its row is
 * replaced by the row's largest modulus. */
static void jacobi_diagonal(Number *d, const HostShare *share) {
    const WispMatrix *A = share->own_rows;
    FOR_ENTRIES (n, i, j, A) {
        const Number z = host_matrix_value(A, n);
        const double size = fabs(creal(z)) + fabs(cimag(z));
        d[i] = size > creal(d[i]) ? size : d[i];
    }
    for (int64_t i = 0; i < A->rows; i++) {
        const Number diagonal = host_matrix_at(A, i, share->rows.first + i);
        if (fabs(creal(diagonal)) + fabs(cimag(diagonal)) > 1e-6 * creal(d[i]))
            d[i] = diagonal;
    }
}

/* The diagonal of AᴴA, or of A Aᴴ if A is wide. */
static void normal_diagonal(Number *d, const HostShare *share, bool is_wide) {
    const WispMatrix *A = is_wide ? share->own_rows : share->own_columns;
    FOR_ENTRIES (n, i, j, A)
        d[is_wide ? i : j] += creal(host_matrix_value(A, n) * conj(host_matrix_value(A, n)));
}

static Operator pool_jacobi(Engine *e, Pool *pool, Solver *s, const HostShare *A, Operator system) {
    const int64_t n = system.rows;
    Pool scratch = {0};
    s->jacobi = operator_columns(e, pool, system, 1).values;
    Number *d = pool_numbers(e, &scratch, n);
    if (d && s->choice.normal)
        normal_diagonal(d, A, s->is_wide);
    else if (d)
        jacobi_diagonal(d, A);
    for (int64_t i = 0; d && i < n; i++)
        d[i] = cimag(d[i]) != 0                       ? 1 / d[i]
               : fabs(creal(d[i])) > (double)REAL_MIN ? 1 / creal(d[i])
                                                      : 1;
    if (d)
        numbers_upload(e, s->jacobi, d);
    pool_free(e, &scratch);
    return operator_of_diagonal(&s->jacobi);
}

static void normal_apply(Engine *e, const void *self, Array y, Array x) {
    const Solver *s = self;
    operator_apply(e, s->between, s->first, x);
    operator_apply(e, y, s->second, s->between);
}

static Operator pool_normal(Engine *e, Pool *pool, Solver *s, const HostShare *A, Operator plain) {
    Pool scratch = {0};
    WispError error = {0};
    const WispMatrix *on_host =
        engine_ok(e)
            ? pool_host_matrix(e, &scratch, host_matrix_adjoint(A->own_columns, &error), &error)
            : NULL;
    const Operator adjoint = on_host ? pool_operator(e, pool, on_host, A->cols, A->rows) : plain;
    pool_free(e, &scratch);
    s->is_wide = A->rows.whole < A->cols.whole;
    s->first = s->is_wide ? adjoint : plain;
    s->second = s->is_wide ? plain : adjoint;
    s->between = operator_columns(e, pool, s->first, 1).values;
    s->inner = operator_columns(e, pool, s->second, 1).values;
    return (Operator){s->second.rows,        s->second.rows,
                      plain.is_complex,      s,
                      .apply = normal_apply, .distribution = s->second.distribution};
}

static Krylov pool_krylov(Engine *e, Pool *pool, Solver *s, const Problem *p) {
    Pool scratch = {0};
    HostShare share = p->share;
    Operator A = problem_operator(e, pool, p);
    if (s->choice.normal) {
        host_share_add_columns(e, &scratch, &share, p->A);
        A = pool_normal(e, pool, s, &share, A);
    }
    const Operator M = pool_jacobi(e, pool, s, &share, A);
    pool_free(e, &scratch);
    return krylov_create(e, pool, s->choice.method, A, M);
}

const Solver *pool_solver(Engine *e, Pool *pool, const Problem *p, MethodChoice choice) {
    Solver *s = pool_host(e, pool, sizeof *s, NULL);
    if (!s)
        return NULL;
    *s =
        (Solver){.choice = choice, .is_square = p->A->rows == p->A->cols, .condition = (double)NAN};
    if (method_is_direct(choice.method)) {
        s->direct = direct_create(e, pool, choice.method, pool_dense_copy(e, pool, p->A));
        if (!s->direct.fault)
            s->condition = direct_condition(e, &s->direct, p->norm);
    } else {
        s->krylov = pool_krylov(e, pool, s, p);
    }
    return engine_ok(e) ? s : NULL;
}

SolveResult solver_apply(Engine *e, const Solver *s, Array x, Array b, double tolerance,
                         int max_iterations) {
    if (s->direct.fault)
        return (SolveResult){.outcome = s->choice.method == WISP_METHOD_LU ? SOLVE_SINGULAR
                                                                           : SOLVE_INDEFINITE};
    if (method_is_direct(s->choice.method)) {
        (s->is_square ? direct_solve : direct_solve_normal)(e, &s->direct, x, b);
        return (SolveResult){.outcome = SOLVE_CONVERGED};
    }
    if (s->choice.normal && s->is_square) {
        operator_apply(e, s->inner, s->second, b);
        b = s->inner;
    }
    array_clear(e, x);
    return krylov_solve(e, &s->krylov, x, b, tolerance, max_iterations);
}
