#include "solvers/direct.h"

#include "base/host_algebra.h"
#include "engine/random.h"
#include "solvers/transfer.h"

static Matrix pool_adjoint(Engine *e, Pool *pool, Matrix A) {
    const Matrix adjoint = pool_matrix(e, pool, A.cols, A.rows, A.values.size);
    matrix_copy(e, adjoint, A, MATRIX_ADJOINT);
    return adjoint;
}

Direct direct_create(Engine *e, Pool *pool, WispMethod method, Matrix A) {
    Direct d = {.method = method, .is_wide = method == WISP_METHOD_QR && A.rows < A.cols};
    d.factors = pool_factors(e, pool, d.is_wide ? pool_adjoint(e, pool, A) : A);
    d.work = pool_matrix(e, pool, d.factors.A.rows, 1, A.values.size).values;
    if (method == WISP_METHOD_LU)
        d.fault = lu_factor(e, d.factors);
    else if (method == WISP_METHOD_CHOLESKY)
        d.fault = cholesky_factor(e, A);
    else if (ENGINE_REQUIRE(e, method == WISP_METHOD_QR, "that method is not direct"))
        qr_factor(e, d.factors);
    return d;
}

/* x = op(S)⁻¹ x for the square part S: all of A, or QR's R. */
static void square_solve(Engine *e, const Direct *d, Array x, MatrixOp op) {
    const Matrix A = d->factors.A;
    if (d->method == WISP_METHOD_LU)
        lu_solve(e, matrix_of(x), d->factors, op);
    else if (d->method == WISP_METHOD_CHOLESKY)
        cholesky_solve(e, matrix_of(x), A);
    else
        triangle_solve(e, matrix_of(x), matrix_part(e, A, 0, 0, A.cols, A.cols), op);
}

void direct_solve(Engine *e, const Direct *d, Array x, Array b) {
    const Array head = array_part(e, d->work, 0, d->factors.A.cols);
    if (d->is_wide) { /* A = Rᴴ Qᴴ, so x = Q (R⁻ᴴ b, 0) */
        array_clear(e, d->work);
        array_copy(e, head, b);
        square_solve(e, d, head, MATRIX_ADJOINT);
        qr_apply(e, matrix_of(d->work), d->factors, MATRIX_PLAIN);
        array_copy(e, x, d->work);
        return;
    }
    array_copy(e, d->work, b);
    if (d->method == WISP_METHOD_QR)
        qr_apply(e, matrix_of(d->work), d->factors, MATRIX_ADJOINT);
    square_solve(e, d, head, MATRIX_PLAIN);
    array_copy(e, x, head);
}

void direct_solve_normal(Engine *e, const Direct *d, Array x, Array b) {
    array_copy(e, x, b);
    square_solve(e, d, x, MATRIX_ADJOINT);
    square_solve(e, d, x, MATRIX_PLAIN);
}

/* x = diag(after) op(S)⁻¹ diag(before) x. The vector is scaled to a maximum of 1 for the engine. */
static void host_solve(Engine *e, const Direct *d, Number *x, const double *after, MatrixOp op,
                       const double *before) {
    const Array head = array_part(e, d->work, 0, d->factors.A.cols);
    const double size = numbers_max_abs(x, before, head.count);
    for (int64_t i = 0; size > 0 && i < head.count; i++)
        x[i] *= (before ? before[i] : 1) / size;
    numbers_upload(e, head, x);
    square_solve(e, d, head, op);
    numbers_download(e, x, head);
    for (int64_t i = 0; i < head.count; i++)
        x[i] *= (after ? after[i] : 1) * size;
}

/* Replaces x by Bᴴ sign(B x), the gradient of ‖B x‖₁ for B = L S⁻¹ R, and returns the index of its
 * largest element. That element is at most ‖B‖₁, and its unit vector is the best x to try next. */
static int64_t hager_step(Engine *e, const Direct *d, Number *x, const double *left,
                          const double *right) {
    const int64_t n = d->factors.A.cols;
    host_solve(e, d, x, left, MATRIX_PLAIN, right);
    for (int64_t i = 0; i < n; i++)
        x[i] = x[i] == 0 ? 1 : x[i] / cabs(x[i]);
    host_solve(e, d, x, right, MATRIX_ADJOINT, left);
    int64_t best = 0;
    for (int64_t i = 0; i < n && isfinite(cabs(x[best])); i++)
        if (!(cabs(x[i]) <= cabs(x[best])))
            best = i;
    return best;
}

/* Hager's 1-norm estimator (SIAM J. Sci. Stat. Comput. 5, 1984), from a random start. It stops
 * after one step if that shows the matrix to be well conditioned. */
double direct_scaled_condition(Engine *e, const Direct *d, double norm, const double *left,
                               const double *right) {
    const int64_t n = d->factors.A.cols;
    Pool pool = {0};
    Number *x = pool_numbers(e, &pool, n);
    for (int64_t i = 0; x && i < n; i++)
        x[i] = (double)random_uniform(1, (Uint64)i) - 0.25;
    double condition = 0;
    for (int round = 0; x && round < 5; round++) {
        const int64_t best = hager_step(e, d, x, left, right);
        const double before = condition, found = norm * cabs(x[best]);
        condition = isfinite(found) ? fmax(found, before) : (double)INFINITY;
        if (condition <= before || condition * (double)REAL_EPSILON < 1e-7)
            break;
        for (int64_t i = 0; i < n; i++)
            x[i] = i == best;
    }
    pool_free(e, &pool);
    return condition;
}

double direct_condition(Engine *e, const Direct *d, double norm) {
    return direct_scaled_condition(e, d, norm, NULL, NULL);
}
