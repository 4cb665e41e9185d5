#include "solvers/eigenvalue/basis.h"

#include "base/host_algebra.h"
#include "solvers/transfer.h"

Basis basis_create(Engine *e, Pool *pool, const Eigenproblem *problem, int columns, int block,
                   uint64_t seed) {
    const Operator A = problem->A;
    Basis b = {operator_distribution(A), problem->inner_product, .seed = seed};
    b.V = operator_columns(e, pool, A, columns);
    if (b.B.apply)
        b.weighted = operator_columns(e, pool, A, block);
    b.small = pool_matrix(e, pool, columns, columns, element_size(A.is_complex)).values;
    b.small_on_host = pool_numbers(e, pool, (int64_t)columns * block);
    b.removed = pool_doubles(e, pool, block);
    b.sum = pool_scalar(e, pool);
    return b;
}

/* The numbers are centred, so that no column leans toward the vector of ones. */
void basis_randomize(Engine *e, Basis *b, int first, int count) {
    for (int j = first; j < first + count; j++)
        distributed_random_centred(e, b->d, multivector_column(e, b->V, j), b->seed++);
}

static Matrix small_matrix(Engine *e, const Basis *b, int64_t rows, int64_t cols) {
    return (Matrix){array_part(e, b->small, 0, rows * cols), rows, cols, rows};
}

static Matrix weigh(Engine *e, const Basis *b, Matrix W) {
    if (!b->B.apply)
        return W;
    const Matrix weighted = multivector_head(e, b->weighted, W.cols);
    operator_apply_block(e, weighted, b->B, W);
    return weighted;
}

/* Takes from W its components along the columns `from` to `end` − 1, and adds them to H, times
 * `scale`. Leaves their norm for each column in `removed`, unless that is NULL. */
static void project_out(Engine *e, const Basis *b, Matrix W, int from, int end, Coefficients H,
                        double scale, double *removed) {
    const int rows = end - from;
    if (rows > 0) {
        const Matrix X = multivector_part(e, b->V, from, rows),
                     h = small_matrix(e, b, rows, W.cols);
        multivector_inner(e, b->d, h, X, weigh(e, b, W));
        multivector_combine(e, W, -1, X, h, 1);
        numbers_download(e, b->small_on_host, h.values);
    }
    for (int64_t j = 0; j < W.cols; j++) {
        const Number *h = b->small_on_host + j * rows;
        for (int i = 0; H.to && i < rows; i++)
            H.to[from + i + j * H.stride] += scale * h[i];
        if (removed)
            removed[j] = numbers_norm(h, rows);
    }
}

static double euclidean_norm(Engine *e, const Basis *b, Array x) {
    distributed_norm(e, b->d, b->sum, x);
    return scalar_read(e, b->sum);
}

/* Returns the norm before. It is 0, and w is not normalised, if B cannot tell w from zero. */
static double normalize(Engine *e, const Basis *b, Array w) {
    const double length = euclidean_norm(e, b, w);
    if (!(length >= (double)REAL_MIN))
        return isnan(length) ? length : 0;
    array_scale(e, w, 1 / length);
    if (!b->B.apply)
        return length;
    const Array weighted = weigh(e, b, matrix_of(w)).values;
    distributed_dot(e, b->d, b->sum, w, weighted);
    const double square = scalar_read(e, b->sum);
    if (square < 0 && -square > sqrt((double)REAL_EPSILON) * euclidean_norm(e, b, weighted) &&
        -square > 100 * (double)REAL_EPSILON)
        engine_fail(e, WISP_BAD_INPUT, "the mass matrix",
                    "it is not positive definite: some xᴴM x is negative");
    if (square <= (double)REAL_MIN)
        return 0;
    array_scale(e, w, 1 / sqrt(square));
    return length * sqrt(square);
}

/* Goes on with a unit column that has lost much to cancellation, and stands for `length` times as
 * much. Returns the length of what is left, which is 0 if each pass cancels it again. */
static double reorthogonalize(Engine *e, const Basis *b, int column, Coefficients H,
                              double length) {
    enum { PASSES = 8 }; /* each gains the digits of a Real, which a graded matrix can use */
    const Matrix w = multivector_part(e, b->V, column, 1);
    for (int pass = 0; pass < PASSES && length > 0; pass++) {
        project_out(e, b, w, 0, column, H, length, NULL);
        const double left = normalize(e, b, w.values);
        length *= left;
        if (!(left < 0.7))
            return length;
    }
    return 0;
}

static void replace(Engine *e, Basis *b, int column) {
    const Array w = multivector_column(e, b->V, column);
    basis_randomize(e, b, column, 1);
    if (column >= b->d.whole ||
        reorthogonalize(e, b, column, (Coefficients){0}, normalize(e, b, w)) == 0)
        array_clear(e, w);
}

void basis_extend(Engine *e, Basis *b, int first, int count, int recent, Coefficients H) {
    if (!engine_ok(e))
        return;
    const Matrix W = multivector_part(e, b->V, first, count);
    for (int j = 0; H.to && j < count; j++)
        memset(H.to + (int64_t)j * H.stride, 0, (size_t)(first + count) * sizeof *H.to);
    project_out(e, b, W, recent, first, H, 1, NULL);
    project_out(e, b, W, 0, first, H, 1, b->removed);
    for (int j = 0; j < count; j++) {
        const int column = first + j;
        const Coefficients h = {H.to ? H.to + (int64_t)j * H.stride : NULL, H.stride};
        const Matrix w = multivector_part(e, b->V, column, 1);
        double within = 0;
        project_out(e, b, w, first, column, h, 1, &within);
        double length = column < b->d.whole ? normalize(e, b, w.values) : 0;
        if (length < hypot(b->removed[j], within / 2))
            length = reorthogonalize(e, b, column, h, length);
        if (h.to)
            h.to[column] = length;
        if (length == 0)
            replace(e, b, column);
    }
}

/* It goes by strips of rows, so that it needs little room. */
void basis_rotate(Engine *e, const Basis *b, int first, int count, Number *Y, int kept) {
    const int64_t strip = engine_has_latency(e) ? 1 << 20 : 1 << 13, rows = b->V.rows;
    const Matrix small = small_matrix(e, b, count, kept);
    numbers_upload(e, small.values, Y);
    if (rows == 0)
        return;
    Pool pool = {0};
    const Matrix room = pool_matrix(e, &pool, rows < strip ? rows : strip, kept, small.values.size);
    for (int64_t row = 0; row < rows && engine_ok(e); row += strip) {
        const int64_t length = rows - row < strip ? rows - row : strip;
        const Matrix product = matrix_part(e, room, 0, 0, length, kept);
        matrix_gemm(e, product, 1, matrix_part(e, b->V, row, first, length, count), MATRIX_PLAIN,
                    small, MATRIX_PLAIN, 0);
        matrix_copy(e, matrix_part(e, b->V, row, first, length, kept), product, MATRIX_PLAIN);
    }
    pool_free(e, &pool);
}
