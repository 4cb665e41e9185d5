/* cuBLAS, by plain loops. */
#include "tests/engine/cudasim/operand.h"

using Op = cublasOperation_t;

#define BLAS_CALL CALL(cublasStatus_t, CUBLAS_STATUS_EXECUTION_FAILED)

HANDLE_CALLS(cublas, cublasContext, cublasStatus_t, CUBLAS_STATUS_NOT_INITIALIZED)

const char *cublasGetStatusString(cublasStatus_t) {
    return "a simulated failure";
}

static cublasStatus_t multiply(cublasHandle_t handle, const Operand &C, const void *alpha_address,
                               const Operand &A, Op op_a, const Operand &B, Op op_b,
                               const void *beta_address) {
    const Value alpha = host_factor(C.type, alpha_address),
                beta = host_factor(C.type, beta_address);
    REQUIRE(C.data != A.data && C.data != B.data, "the result overlaps a factor");
    sim::counts.launches++;
    sim::enqueue(handle->stream, [=] {
        for (int64_t j = 0; j < C.cols; j++)
            for (int64_t i = 0; i < C.rows; i++) {
                Value sum = 0;
                for (int64_t k = 0; k < (op_a == CUBLAS_OP_N ? A.cols : A.rows); k++)
                    sum += A.get(i, k, op_a) * B.get(k, j, op_b);
                C.set(i, j, alpha * sum + (beta == 0.0 ? 0 : beta * C.get(i, j)));
            }
    });
    return CUBLAS_STATUS_SUCCESS;
}

static cublasStatus_t substitute(cublasHandle_t handle, const Operand &B, const void *alpha_address,
                                 const Operand &R, Op op) {
    const Value alpha = host_factor(B.type, alpha_address);
    sim::counts.launches++;
    sim::enqueue(handle->stream, [=] {
        const auto row = [&](int64_t n) { return op == CUBLAS_OP_N ? B.rows - 1 - n : n; };
        for (int64_t j = 0; j < B.cols; j++)
            for (int64_t n = 0; n < B.rows; n++) {
                Value rest = alpha * B.get(row(n), j);
                for (int64_t known = 0; known < n; known++)
                    rest -= R.get(row(n), row(known), op) * B.get(row(known), j);
                B.set(row(n), j, rest / R.get(row(n), row(n), op));
            }
    });
    return CUBLAS_STATUS_SUCCESS;
}

#define ROUTINES(letter, T, type)                                                                  \
    cublasStatus_t cublas##letter##gemv_v2_64(cublasHandle_t handle, Op op, int64_t m, int64_t n,  \
                                              const T *alpha, const T *A, int64_t lda, const T *x, \
                                              int64_t incx, const T *beta, T *y, int64_t incy) {   \
        BLAS_CALL;                                                                                 \
        REQUIRE(incx == 1 && incy == 1, "increments are not simulated");                           \
        const int64_t rows = op == CUBLAS_OP_N ? m : n, inner = m + n - rows;                      \
        return multiply(handle, {type, y, rows, 1, rows}, alpha, {type, A, m, n, lda}, op,         \
                        {type, x, inner, 1, inner}, CUBLAS_OP_N, beta);                            \
    }                                                                                              \
    cublasStatus_t cublas##letter##gemm_v2_64(                                                     \
        cublasHandle_t handle, Op op_a, Op op_b, int64_t m, int64_t n, int64_t k, const T *alpha,  \
        const T *A, int64_t lda, const T *B, int64_t ldb, const T *beta, T *C, int64_t ldc) {      \
        BLAS_CALL;                                                                                 \
        return multiply(handle, {type, C, m, n, ldc}, alpha,                                       \
                        Operand::before(op_a, type, A, m, k, lda), op_a,                           \
                        Operand::before(op_b, type, B, k, n, ldb), op_b, beta);                    \
    }                                                                                              \
    cublasStatus_t cublas##letter##trsm_v2_64(                                                     \
        cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t fill, Op op,                \
        cublasDiagType_t diagonal, int64_t m, int64_t n, const T *alpha, const T *A, int64_t lda,  \
        T *B, int64_t ldb) {                                                                       \
        BLAS_CALL;                                                                                 \
        REQUIRE(side == CUBLAS_SIDE_LEFT && fill == CUBLAS_FILL_MODE_UPPER &&                      \
                    diagonal == CUBLAS_DIAG_NON_UNIT,                                              \
                "that triangle is not simulated");                                                 \
        return substitute(handle, {type, B, m, n, ldb}, alpha, {type, A, m, m, lda}, op);          \
    }

ROUTINES(S, float, CUDA_R_32F)
ROUTINES(D, double, CUDA_R_64F)
ROUTINES(C, cuComplex, CUDA_C_32F)
ROUTINES(Z, cuDoubleComplex, CUDA_C_64F)
