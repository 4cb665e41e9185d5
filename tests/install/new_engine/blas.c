#include "engine/parts/openblas.h"

bool host_borrow(Engine *e, Array array) {
    return engine_ok(e);
}

void host_return(Engine *e) {}

int host_threads(const Engine *e) {
    return 1;
}

void blas_gemm(Engine *e, Matrix C, Complex alpha, Matrix A, MatrixOp op_a, Matrix B, MatrixOp op_b,
               Complex beta) {
#define PRODUCT(FACTOR)                                                                            \
    transpose_of(op_a), transpose_of(op_b), C.rows, C.cols,                                        \
        op_a == MATRIX_PLAIN ? A.cols : A.rows, FACTOR(alpha), STORED(A), STORED(B), FACTOR(beta), \
        STORED(C)
    BLAS(e, A, gemm, PRODUCT);
}

void blas_gemv(Engine *e, Array y, Complex alpha, Matrix A, MatrixOp op, Array x, Complex beta) {
    blas_gemm(e, matrix_of(y), alpha, A, op, matrix_of(x), MATRIX_PLAIN, beta);
}
