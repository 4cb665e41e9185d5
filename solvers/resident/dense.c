#include "solvers/resident/dense.h"

#include "engine/map.h"
#include "solvers/resident/dense_kernels.h"
#include "solvers/transfer.h"

static DenseArgs args_of(Engine *e, Matrix A) {
    return (DenseArgs){matrix_view(e, A, A), .is_complex = array_is_complex(A.values)};
}

/* Of each column (axis 0) or each row (axis 1), on the host; or NULL. */
static const Moduli *moduli_along(Engine *e, Pool *pool, Matrix A, int axis) {
    const int64_t count = axis == 0 ? A.cols : A.rows;
    Moduli *moduli = pool_host(e, pool, count * (int64_t)sizeof *moduli, NULL);
    Array values = array_new(e, count, sizeof *moduli);
    const DenseArgs args = args_of(e, A);
    REDUCE_ALONG(e, values, dense_moduli, matrix_box(e, A), axis, &args);
    array_download(e, moduli, values);
    array_free(e, &values);
    return engine_ok(e) ? moduli : NULL;
}

const double *dense_column_norms(Engine *e, Pool *pool, Matrix X) {
    double *norms = pool_doubles(e, pool, X.cols);
    const Moduli *moduli = moduli_along(e, pool, X, 0);
    for (int64_t j = 0; moduli && j < X.cols; j++)
        norms[j] = (double)moduli[j].sum;
    return moduli ? norms : NULL;
}

static void scale_along(Engine *e, Matrix A, Array scales, int axis) {
    DenseArgs args = args_of(e, A);
    args.factors = scales.view;
    args.axis = axis;
    if (scales.view.address)
        LAUNCH(e, dense_scale, matrix_box(e, A), &args);
}

void dense_scale_rows(Engine *e, Matrix X, Array scales) {
    scale_along(e, X, scales, 1);
}

/* Scales each column or row by the power of two that brings the `root`-th root of its largest entry
 * near 1. It returns those factors, and after them their inverses. */
static Array equilibrate_along(Engine *e, Pool *pool, Matrix A, int axis, int root) {
    const int64_t count = axis == 0 ? A.cols : A.rows;
    const int most = ilogb((double)REAL_MAX) - 1;
    Pool host = {0};
    Real *factors = pool_host(e, &host, 2 * count * (int64_t)sizeof *factors, NULL);
    const Moduli *moduli = moduli_along(e, &host, A, axis);
    for (int64_t n = 0; moduli && n < count; n++) {
        const double peak = (double)moduli[n].peak;
        const int exponent = peak > 0 && isfinite(peak) ? -ilogb(peak) / root : 0;
        factors[n] = (Real)ldexp(1, int_max(int_min(exponent, most), -most));
        factors[count + n] = 1 / factors[n];
    }
    const Array scales = pool_upload(e, pool, factors, 2 * count, sizeof(Real));
    pool_free(e, &host);
    scale_along(e, A, scales, axis);
    return scales;
}

/* Cholesky needs the same scales on both sides. Scaling the rows of a tall matrix, or the columns
 * of a wide one, would change the solution. */
static void equilibrate(Engine *e, Pool *pool, DenseFactors *f, Matrix A, WispMethod method) {
    if (method == WISP_METHOD_CHOLESKY) {
        f->row_scales = f->column_scales = equilibrate_along(e, pool, A, 0, 2);
        scale_along(e, A, f->row_scales, 1);
        return;
    }
    if (A.rows <= A.cols)
        f->row_scales = equilibrate_along(e, pool, A, 1, 1);
    if (A.rows >= A.cols)
        f->column_scales = equilibrate_along(e, pool, A, 0, 1);
}

DenseFactors dense_factor(Engine *e, Pool *pool, Oriented A, WispMethod method, Number shift) {
    const bool is_plain = A.op == MATRIX_PLAIN;
    const Matrix copy = pool_matrix(e, pool, is_plain ? A.stored.rows : A.stored.cols,
                                    is_plain ? A.stored.cols : A.stored.rows, A.stored.values.size);
    DenseFactors f = {.condition = (double)INFINITY};
    matrix_copy(e, copy, A.stored, A.op);
    DenseArgs args = args_of(e, copy);
    args.shift = complex_of_number(shift);
    if (shift != 0)
        LAUNCH(e, dense_shift, box_of((int)copy.rows, 1, 1), &args);
    equilibrate(e, pool, &f, copy, method);
    if (f.column_scales.count > 0)
        f.inverse_column_scales = array_part(e, f.column_scales, copy.cols, copy.cols);
    const double *norms = dense_column_norms(e, pool, copy);
    for (int64_t j = 0; norms && j < copy.cols; j++)
        f.norm = isfinite(norms[j]) ? fmax(f.norm, norms[j]) : (double)INFINITY;
    if (!norms || !isfinite(f.norm))
        return f;
    f.direct = direct_create(e, pool, method, copy);
    if (!f.direct.fault && f.norm > 0)
        f.condition = direct_condition(e, &f.direct, f.norm);
    return f;
}

void dense_solve(Engine *e, const DenseFactors *f, Matrix X, Matrix B) {
    dense_scale_rows(e, B, f->row_scales);
    if (X.rows == B.rows) {
        matrix_copy(e, X, B, MATRIX_PLAIN);
        direct_solve_block(e, &f->direct, X);
    } else {
        for (int64_t j = 0; j < X.cols; j++)
            direct_solve(e, &f->direct, matrix_column(e, X, j), matrix_column(e, B, j));
    }
    dense_scale_rows(e, X, f->column_scales);
}
