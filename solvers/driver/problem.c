#include "solvers/driver/problem.h"

#include "solvers/host_sparse.h"

static bool check_finite(const WispMatrix *A, const char *name, WispError *error) {
    FOR_ENTRIES (n, i, j, A) {
        const Number z = host_matrix_value(A, n);
        if (!isfinite(creal(z)) || !isfinite(cimag(z)))
            return error_set(error, WISP_BAD_INPUT, "%s is not finite in row %lld, column %lld",
                             name, (long long)i + 1, (long long)j + 1);
    }
    return true;
}

static void set_share(Engine *e, Pool *pool, Problem *p, Distribution rows, Distribution cols) {
    p->share = pool_host_share(e, pool, p->A, rows, cols);
    if (rows.whole != cols.whole)
        host_share_add_columns(e, pool, &p->share, p->A);
}

/* The Problem for a matrix A that was derived from p's, and has the same shape and symmetry. */
static Problem with_matrix(Engine *e, Pool *pool, const Problem *p, const WispMatrix *A) {
    WispError error = {0};
    Problem result = *p;
    result.A = A;
    result.norm = A ? host_matrix_norm(A, &error) : 0;
    if (error.status != WISP_OK)
        engine_fail(e, error.status, "on the host", "%s", error.message);
    set_share(e, pool, &result, p->share.rows, p->share.cols);
    return result;
}

/* The same for a new matrix, which it hands to the pool. */
static Problem derived(Engine *e, Pool *pool, const Problem *p, WispMatrix A,
                       const WispError *error) {
    const WispMatrix *kept = pool_host_matrix(e, pool, A, error);
    return with_matrix(e, pool, p, engine_ok(e) ? kept : NULL);
}

bool problem_create(Engine *e, Pool *pool, Problem *p, const WispMatrix *A, bool is_complex,
                    const char *name, WispError *error) {
    if (!host_matrix_check(A, name, error))
        return false;
    *p = (Problem){.A = A, .norm = host_matrix_norm(A, error)};
    if (!isfinite(p->norm) && !check_finite(A, name, error))
        return false;
    p->is_hermitian = A->rows == A->cols && host_matrix_is_hermitian(A, p->asymmetry);
    set_share(e, pool, p, distribution_local(A->rows), distribution_local(A->cols));
    if (is_complex && !A->is_complex)
        *p = derived(e, pool, p, host_matrix_shifted(A, 0, 0, true, error), error);
    return error_pass(error, engine_error(e)) && error->status == WISP_OK;
}

bool problem_distribute(Engine *e, Pool *pool, Problem *p, const double *request, int count,
                        WispError *error) {
    const WispMatrix *A = p->A;
    const Distribution rows = distribution_even(e, A->rows);
    if (rows.is_distributed && !A->starts)
        return error_set(
            error, WISP_BAD_INPUT,
            "the matrix is dense, and only a sparse one runs on several ranks; run it on one");
    const double summary[] = {(double)A->rows, (double)A->cols, (double)host_matrix_entries(A),
                              A->is_complex,   p->is_hermitian, p->norm};
    set_share(e, pool, p, rows, distribution_even(e, A->cols));
    return problem_check_alike(e, p, summary, sizeof summary / sizeof *summary, error) &&
           problem_check_alike(e, p, request, count, error);
}

bool problem_check_alike(Engine *e, const Problem *p, const double *request, int count,
                         WispError *error) {
    const bool are_alike =
        distributed_are_equal(e, p->share.rows, request, count * (int64_t)sizeof *request);
    return error_pass(error, engine_error(e)) &&
           (are_alike ||
            error_set(
                error, WISP_BAD_INPUT,
                "the ranks were given different matrices or options; each needs the same, whole"));
}

/* A norm within the eighth root of Real's range needs no scaling, even for the squares of products
 * with AᴴA. */
int problem_safe_exponent(const Problem *p) {
    const int safe = ilogb((double)REAL_MAX) / 8;
    const int exponent = p->norm == 0 ? 0 : isfinite(p->norm) ? -ilogb(p->norm) : -DBL_MAX_EXP;
    return exponent < -safe || exponent > safe ? exponent : 0;
}

Problem problem_times_power(Engine *e, Pool *pool, const Problem *p, int exponent) {
    WispError error = {0};
    return exponent == 0 || !engine_ok(e)
               ? *p
               : derived(e, pool, p,
                         host_matrix_shifted(p->A, exponent, 0, p->A->is_complex, &error), &error);
}

Problem problem_negated(Engine *e, Pool *pool, const Problem *p) {
    WispError error = {0};
    const WispMatrix A = host_matrix_shifted(p->A, 0, 0, p->A->is_complex, &error);
    for (int64_t n = 0; A.values && n < host_matrix_entries(&A) * host_matrix_parts(&A); n++)
        A.values[n] = -A.values[n];
    return derived(e, pool, p, A, &error);
}

/* A − shift M, which is dense if A is. */
static Problem minus_mass(Engine *e, Pool *pool, const Problem *p, Number shift) {
    const WispMatrix *M = p->mass->A;
    if (p->A->starts)
        return with_matrix(e, pool, p, pool_sum(e, pool, p->A, -shift, pool_sparse(e, pool, M)));
    WispError error = {0};
    WispMatrix A = host_matrix_densified(p->A, &error);
    if (A.values)
        FOR_ENTRIES (n, i, j, M)
            host_matrix_set(&A, i + j * A.rows,
                            host_matrix_at(&A, i, j) - shift * host_matrix_value(M, n));
    return derived(e, pool, p, A, &error);
}

Problem problem_shifted(Engine *e, Pool *pool, const Problem *p, Number shift) {
    WispError error = {0};
    Problem shifted =
        shift == 0 ? *p
        : p->mass  ? minus_mass(e, pool, p, shift)
                   : derived(e, pool, p,
                             host_matrix_shifted(p->A, 0, shift, p->A->is_complex, &error), &error);
    shifted.is_hermitian &= cimag(shift) == 0;
    shifted.mass = NULL;
    return shifted;
}

Problem problem_adjoint(Engine *e, Pool *pool, const Problem *p) {
    WispError error = {0};
    return derived(e, pool, p, host_matrix_adjoint(p->A, &error), &error);
}

Problem problem_scaled(Engine *e, Pool *pool, const Problem *p, const int *rows, const int *cols) {
    WispError error = {0};
    return derived(e, pool, p, host_matrix_scaled(p->A, rows, cols, &error), &error);
}

bool problem_is_sparse_and_large(const Problem *p, int64_t elements) {
    const int64_t all = p->A->rows * p->A->cols;
    return all > elements && all / 10 > host_matrix_entries(p->A);
}

double problem_min_row_norm(Engine *e, const Problem *p) {
    Pool pool = {0};
    const Distribution rows = p->share.rows;
    double *sums = pool_doubles(e, &pool, rows.count), least = (double)INFINITY;
    if (sums)
        FOR_ENTRIES (n, i, j, p->share.own_rows)
            sums[i] += number_modulus(host_matrix_value(p->share.own_rows, n));
    for (int64_t i = 0; sums && i < rows.count; i++)
        least = sums[i] > 0 && sums[i] < least ? sums[i] : least;
    pool_free(e, &pool);
    least = -distributed_max(e, rows, -least);
    return isfinite(least) ? least : 0;
}

int64_t problem_nonpositive_row(const Problem *p) {
    for (int64_t i = 0; i < p->A->rows; i++)
        if (creal(host_matrix_at(p->A, i, i)) <= 0)
            return i;
    return -1;
}
