#include "engine/multivector.h"

Matrix pool_multivector(Engine *e, Pool *pool, Distribution d, int64_t cols, int64_t size) {
    if (d.is_distributed && d.count == 0)
        return (Matrix){.values.size = size, .cols = cols};
    const Matrix X = pool_matrix(e, pool, d.count, cols, size);
    array_clear(e, X.values);
    return X;
}

Array multivector_column(Engine *e, Matrix X, int64_t col) {
    return X.rows > 0 ? matrix_column(e, X, col) : X.values;
}

Matrix multivector_head(Engine *e, Matrix X, int64_t cols) {
    return multivector_part(e, X, 0, cols);
}

Matrix multivector_part(Engine *e, Matrix X, int64_t first, int64_t cols) {
    return X.rows > 0 ? matrix_part(e, X, 0, first, X.rows, cols)
                      : (Matrix){X.values, .cols = cols};
}

void multivector_inner(Engine *e, Distribution d, Matrix H, Matrix X, Matrix Y) {
    if (!ENGINE_REQUIRE(e, H.values.count == H.rows * H.cols, "H has gaps between its columns"))
        return;
    if (d.count == 0)
        array_clear(e, H.values);
    else if (Y.cols == 1)
        matrix_gemv(e, H.values, 1, X, MATRIX_ADJOINT, Y.values, 0);
    else
        matrix_gemm(e, H, 1, X, MATRIX_ADJOINT, Y, MATRIX_PLAIN, 0);
    distributed_add_array(e, d, H.values);
}

void multivector_combine(Engine *e, Matrix Y, Number alpha, Matrix X, Matrix H, Number beta) {
    if (X.rows == 0 && Y.rows == 0)
        return;
    if (Y.cols == 1)
        matrix_gemv(e, Y.values, alpha, X, MATRIX_PLAIN, H.values, beta);
    else
        matrix_gemm(e, Y, alpha, X, MATRIX_PLAIN, H, MATRIX_PLAIN, beta);
}
