#include "solvers/operator.h"

#include "solvers/operator_kernels.h"

static void dense_apply(Engine *e, const void *self, Array y, Array x) {
    matrix_apply(e, y, *(const Matrix *)self, x);
}

static void dense_apply_block(Engine *e, const void *self, Matrix Y, Matrix X) {
    matrix_gemm(e, Y, 1, *(const Matrix *)self, MATRIX_PLAIN, X, MATRIX_PLAIN, 0);
}

Operator operator_of_matrix(const Matrix *A) {
    return (Operator){A->rows,
                      A->cols,
                      array_is_complex(A->values),
                      A,
                      .apply = dense_apply,
                      .apply_block = dense_apply_block};
}

static void transposed_apply(Engine *e, const void *self, Array y, Array x) {
    matrix_gemv(e, y, 1, *(const Matrix *)self, MATRIX_TRANSPOSED, x, 0);
}

static void transposed_apply_block(Engine *e, const void *self, Matrix Y, Matrix X) {
    matrix_gemm(e, Y, 1, *(const Matrix *)self, MATRIX_TRANSPOSED, X, MATRIX_PLAIN, 0);
}

Operator operator_of_transpose(const Matrix *A) {
    return (Operator){A->cols,
                      A->rows,
                      array_is_complex(A->values),
                      A,
                      .apply = transposed_apply,
                      .apply_block = transposed_apply_block};
}

static void compressed_apply(Engine *e, const void *self, Array y, Array x) {
    csr_apply(e, y, self, x);
}

Operator operator_of_csr(const Csr *A) {
    return (Operator){A->rows, A->cols, array_is_complex(A->values), A, .apply = compressed_apply};
}

static void distributed_apply(Engine *e, const void *self, Array y, Array x) {
    distributed_csr_apply(e, y, self, x);
}

Operator operator_of_distributed_csr(const DistributedCsr *A) {
    return (Operator){A->rows.count,
                      A->cols.count,
                      array_is_complex(A->diagonal.values),
                      A,
                      .apply = distributed_apply,
                      .distribution = A->rows};
}

static void diagonal_apply(Engine *e, const void *self, Array y, Array x) {
    const Array *d = self;
    const DiagonalArgs args = {d->view, x.view, y.view, array_is_complex(*d)};
    LAUNCH(e, diagonal_times, box_of((int)d->count, 1, 1), &args);
}

static void diagonal_apply_dot(Engine *e, const void *self, View y, View x, Scalar xy) {
    const Array *d = self;
    const DiagonalArgs args = {d->view, x, y, array_is_complex(*d)};
    REDUCE(e, xy, diagonal_times_dot, box_of((int)d->count, 1, 1), &args);
}

Operator operator_of_diagonal(const Array *d) {
    return (Operator){d->count,
                      d->count,
                      array_is_complex(*d),
                      d,
                      .apply = diagonal_apply,
                      .apply_dot = diagonal_apply_dot};
}

static void identity_apply(Engine *e, const void *self, Array y, Array x) {
    (void)self;
    array_copy(e, y, x);
}

Operator operator_identity(int64_t n, bool is_complex) {
    return (Operator){n, n, is_complex, .apply = identity_apply};
}

void operator_apply(Engine *e, Array y, Operator A, Array x) {
    const int64_t size = element_size(A.is_complex);
    if (ENGINE_REQUIRE(e, A.apply, "the operator has no function to apply") &&
        ENGINE_REQUIRE(e, y.count == A.rows && x.count == A.cols,
                       "an operator of %lld×%lld does not take %lld elements to %lld",
                       (long long)A.rows, (long long)A.cols, (long long)x.count,
                       (long long)y.count) &&
        ENGINE_REQUIRE(e, x.size == size && y.size == size, "it mixes real and complex numbers"))
        A.apply(e, A.self, y, x);
}

void operator_apply_dot(Engine *e, View y, Operator A, View x, Scalar xy) {
    if (A.apply_dot) {
        A.apply_dot(e, A.self, y, x, xy);
        distributed_add_scalar(e, A.distribution, xy);
        return;
    }
    const int64_t size = element_size(A.is_complex);
    const Array to = {y, A.rows, size}, from = {x, A.cols, size};
    operator_apply(e, to, A, from);
    distributed_dot(e, operator_distribution(A), xy, from, to);
}

void operator_apply_block(Engine *e, Matrix Y, Operator A, Matrix X) {
    if (A.apply_block)
        A.apply_block(e, A.self, Y, X);
    else
        for (int64_t j = 0; j < X.cols; j++)
            operator_apply(e, multivector_column(e, Y, j), A, multivector_column(e, X, j));
}

Matrix operator_columns(Engine *e, Pool *pool, Operator A, int64_t count) {
    return pool_multivector(e, pool, operator_distribution(A), count, element_size(A.is_complex));
}
