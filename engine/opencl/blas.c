/* Dense products by CLBlast. */
#include "engine/opencl/opencl.h"

#include <clblast_c.h>

#if WISP_REAL_BITS == 64
#define REAL_CALL(name) CLBlastD##name
#define COMPLEX_CALL(name) CLBlastZ##name
#define COMPLEX_FACTOR(z)  \
    (cl_double2) {         \
        { (z).re, (z).im } \
    }
#else
#define REAL_CALL(name) CLBlastS##name
#define COMPLEX_CALL(name) CLBlastC##name
#define COMPLEX_FACTOR(z)  \
    (cl_float2) {          \
        { (z).re, (z).im } \
    }
#endif
#define REAL_FACTOR(z) (z).re

/* Calls the real or complex routine, by A's type. */
#define BLAS(e, A, name, ARGUMENTS)                                                       \
    (array_is_complex((A).values) ? CL_CALL(e, COMPLEX_CALL(name), CLBlastLayoutColMajor, \
                                            ARGUMENTS(COMPLEX_FACTOR), &(e)->queue, NULL) \
                                  : CL_CALL(e, REAL_CALL(name), CLBlastLayoutColMajor,    \
                                            ARGUMENTS(REAL_FACTOR), &(e)->queue, NULL))

#define STORED(place, stride) (place).buffer, (place).first, (size_t)(stride)

static CLBlastTranspose operation_of(Matrix A, MatrixOp op) {
    if (op == MATRIX_PLAIN)
        return CLBlastTransposeNo;
    return op == MATRIX_ADJOINT && array_is_complex(A.values) ? CLBlastTransposeConjugate
                                                              : CLBlastTransposeYes;
}

void blas_gemv(Engine *e, Array y, Complex alpha, Matrix A, MatrixOp op, Array x, Complex beta) {
    if (beta.re == 0 && beta.im == 0) /* CLBlast would multiply a NaN in y by that zero */
        array_clear(e, y);
    const ClBufferOffset of_A = cl_buffer_of(e, A.values), of_x = cl_buffer_of(e, x),
                         of_y = cl_buffer_of(e, y);
#define GEMV(FACTOR)                                                                            \
    operation_of(A, op), (size_t)A.rows, (size_t)A.cols, FACTOR(alpha), STORED(of_A, A.stride), \
        STORED(of_x, 1), FACTOR(beta), STORED(of_y, 1)
    BLAS(e, A, gemv, GEMV);
}

void blas_gemm(Engine *e, Matrix C, Complex alpha, Matrix A, MatrixOp op_a, Matrix B, MatrixOp op_b,
               Complex beta) {
    const size_t inner = (size_t)(op_a == MATRIX_PLAIN ? A.cols : A.rows);
    const ClBufferOffset of_A = cl_buffer_of(e, A.values), of_B = cl_buffer_of(e, B.values),
                         of_C = cl_buffer_of(e, C.values);
#define GEMM(FACTOR)                                                                     \
    operation_of(A, op_a), operation_of(B, op_b), (size_t)C.rows, (size_t)C.cols, inner, \
        FACTOR(alpha), STORED(of_A, A.stride), STORED(of_B, B.stride), FACTOR(beta),     \
        STORED(of_C, C.stride)
    BLAS(e, A, gemm, GEMM);
}
