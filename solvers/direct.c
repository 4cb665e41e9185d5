#include "solvers/direct.h"

#include "engine/random.h"
#include "solvers/host_vector.h"
#include "solvers/transfer.h"

static Matrix pool_adjoint_matrix(Engine *e, Pool *pool, Matrix A) {
    const Matrix adjoint = pool_matrix(e, pool, A.cols, A.rows, A.values.size);
    matrix_copy(e, adjoint, A, MATRIX_ADJOINT);
    return adjoint;
}

Direct direct_create(Engine *e, Pool *pool, WispMethod method, Matrix A) {
    Direct d = {.method = method, .is_wide = method == WISP_METHOD_QR && A.rows < A.cols};
    d.factors = pool_factors(e, pool, d.is_wide ? pool_adjoint_matrix(e, pool, A) : A);
    d.rows = distribution_local(d.factors.A.cols);
    d.work = pool_matrix(e, pool, d.factors.A.rows, 1, A.values.size).values;
    if (method == WISP_METHOD_LU)
        d.fault = lu_factor(e, d.factors);
    else if (method == WISP_METHOD_CHOLESKY)
        d.fault = cholesky_factor(e, A);
    else if (ENGINE_REQUIRE(e, method == WISP_METHOD_QR, "that method is not direct"))
        qr_factor(e, d.factors);
    return d;
}

Direct direct_create_sparse(Engine *e, Pool *pool, const SparseFactors *factors) {
    Direct d = {.sparse = factors, .rows = factors->rows};
    d.work = pool_multivector(e, pool, d.rows, 1, element_size(factors->is_complex)).values;
    d.fault = sparse_factor(e, factors) ? 0 : -1;
    return d;
}

/* X = op(S)⁻¹ X for the square part S: all of A, or QR's R. */
static void square_solve(Engine *e, const Direct *d, Matrix X, MatrixOp op) {
    const Matrix A = d->factors.A;
    if (d->sparse)
        sparse_solve(e, X, d->sparse, op);
    else if (d->method == WISP_METHOD_LU)
        lu_solve(e, X, d->factors, op);
    else if (d->method == WISP_METHOD_CHOLESKY)
        cholesky_solve(e, X, A);
    else
        triangle_solve(e, X, matrix_part(e, A, 0, 0, A.cols, A.cols), op);
}

void direct_solve(Engine *e, const Direct *d, Array x, Array b) {
    const Array head = array_part(e, d->work, 0, d->rows.count);
    if (d->is_wide) { /* A = Rᴴ Qᴴ, so x = Q (R⁻ᴴ b, 0) */
        array_clear(e, d->work);
        array_copy(e, head, b);
        square_solve(e, d, matrix_of(head), MATRIX_ADJOINT);
        qr_apply(e, matrix_of(d->work), d->factors, MATRIX_PLAIN);
        array_copy(e, x, d->work);
        return;
    }
    array_copy(e, d->work, b);
    if (d->method == WISP_METHOD_QR)
        qr_apply(e, matrix_of(d->work), d->factors, MATRIX_ADJOINT);
    square_solve(e, d, matrix_of(head), MATRIX_PLAIN);
    array_copy(e, x, head);
}

void direct_solve_block(Engine *e, const Direct *d, Matrix X) {
    if (d->method == WISP_METHOD_QR && d->factors.A.rows == d->factors.A.cols)
        qr_apply(e, X, d->factors, MATRIX_ADJOINT);
    else if (d->method == WISP_METHOD_QR)
        square_solve(e, d, X, MATRIX_ADJOINT);
    square_solve(e, d, X, MATRIX_PLAIN);
}

/* x = diag(after) op(S)⁻¹ diag(before) x. The vector is scaled to a maximum of 1 for the engine. */
static void host_solve(Engine *e, const Direct *d, Number *x, const double *after, MatrixOp op,
                       const double *before) {
    const Array head = array_part(e, d->work, 0, d->rows.count);
    const double size = host_max_abs(e, d->rows, x, before);
    for (int64_t i = 0; size > 0 && i < head.count; i++)
        x[i] *= (before ? before[i] : 1) / size;
    numbers_upload(e, head, x);
    square_solve(e, d, matrix_of(head), op);
    numbers_download(e, x, head);
    for (int64_t i = 0; i < head.count; i++)
        x[i] *= (after ? after[i] : 1) * size;
}

/* Takes Bᴴ sign(B x), the gradient of ‖B x‖₁ for B = L S⁻¹ R, and returns its largest modulus,
 * which is at most ‖B‖₁. It leaves in x the unit vector of that element, the best one to try next.
 */
static double hager_step(Engine *e, const Direct *d, Number *x, const double *left,
                         const double *right) {
    const int64_t n = d->rows.count;
    host_solve(e, d, x, left, MATRIX_PLAIN, right);
    for (int64_t i = 0; i < n; i++)
        x[i] = x[i] == 0 ? 1 : x[i] / number_modulus(x[i]);
    host_solve(e, d, x, right, MATRIX_ADJOINT, left);
    const double greatest = host_max_abs(e, d->rows, x, NULL);
    const bool is_finite = !isnan(host_norm(e, d->rows, x));
    bool is_found = false;
    for (int64_t i = 0; i < n; i++) {
        x[i] = !is_found && number_modulus(x[i]) == greatest;
        is_found |= x[i] != 0;
    }
    return is_finite ? greatest : (double)INFINITY;
}

/* Hager's 1-norm estimator (SIAM J. Sci. Stat. Comput. 5, 1984), from a random start. It stops
 * after one step if that shows the matrix to be well conditioned. */
double direct_scaled_condition(Engine *e, const Direct *d, double norm, const double *left,
                               const double *right) {
    Pool pool = {0};
    Number *x = pool_numbers(e, &pool, d->rows.count);
    for (int64_t i = 0; x && i < d->rows.count; i++)
        x[i] = (double)random_uniform(1, (Uint64)(d->rows.first + i)) - 0.25;
    double condition = 0;
    for (int round = 0; x && round < 5; round++) {
        const double before = condition, found = norm * hager_step(e, d, x, left, right);
        condition = isfinite(found) ? fmax(found, before) : (double)INFINITY;
        if (condition <= before || condition * direct_epsilon(d) < 1e-7)
            break;
    }
    pool_free(e, &pool);
    return condition;
}

double direct_condition(Engine *e, const Direct *d, double norm) {
    return direct_scaled_condition(e, d, norm, NULL, NULL);
}
