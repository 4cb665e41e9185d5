/* Products and triangular solves by cuBLAS, with α and β on the host. */
#include "engine/cuda/gpu.h"

#if WISP_REAL_BITS == 64
#define REAL_CALL(name) cublasD##name##_64
#define COMPLEX_CALL(name) cublasZ##name##_64
#else
#define REAL_CALL(name) cublasS##name##_64
#define COMPLEX_CALL(name) cublasC##name##_64
#endif

#define BLAS(e, A, name, ...)                                                            \
    (open_blas(e), array_is_complex((A).values)                                          \
                       ? GPU_LIBRARY_CALL(e, COMPLEX_CALL(name), (e)->blas, __VA_ARGS__) \
                       : GPU_LIBRARY_CALL(e, REAL_CALL(name), (e)->blas, __VA_ARGS__))

/* A real routine reads only the first member. */
#define FACTOR(z) ((const void *)&(z))

static void open_blas(Engine *e) {
    if (!e->blas && GPU_LIBRARY_CALL(e, cublasCreate, &e->blas))
        GPU_LIBRARY_CALL(e, cublasSetStream, e->blas, e->stream);
}

void blas_gemv(Engine *e, Array y, Complex alpha, Matrix A, MatrixOp op, Array x, Complex beta) {
    BLAS(e, A, gemv, gpu_operation(A, op), A.rows, A.cols, FACTOR(alpha), GPU_STORED(A),
         GPU_DATA(x), 1, FACTOR(beta), GPU_DATA(y), 1);
}

void blas_gemm(Engine *e, Matrix C, Complex alpha, Matrix A, MatrixOp op_a, Matrix B, MatrixOp op_b,
               Complex beta) {
    const int64_t inner = op_a == MATRIX_PLAIN ? A.cols : A.rows;
    BLAS(e, A, gemm, gpu_operation(A, op_a), gpu_operation(B, op_b), C.rows, C.cols, inner,
         FACTOR(alpha), GPU_STORED(A), GPU_STORED(B), FACTOR(beta), GPU_STORED(C));
}

void blas_trsm(Engine *e, Matrix B, Matrix R, MatrixOp op) {
    const Complex one = {1, 0};
    BLAS(e, R, trsm, CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_UPPER, gpu_operation(R, op),
         CUBLAS_DIAG_NON_UNIT, B.rows, B.cols, FACTOR(one), GPU_STORED(R), GPU_STORED(B));
}
