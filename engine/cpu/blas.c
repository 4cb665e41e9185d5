/* Dense products by OpenBLAS, but for those of skinny.h. */
#include "engine/cpu/cpu.h"
#include "engine/cpu/skinny.h"
#include "engine/parts/openblas.h"

ShortText cpu_blas_name(void) {
    char version[16] = "";
    ShortText name;
    sscanf(openblas_get_config(), "OpenBLAS %15s", version);
    text_format(name.text, sizeof name.text, "OpenBLAS %s for %s", version,
                openblas_get_corename());
    return name;
}

bool host_borrow(Engine *e, Array array) {
    (void)array;
    return engine_ok(e);
}

void host_return(Engine *e) {
    (void)e;
}

int host_threads(const Engine *e) {
    return e->threads;
}

void blas_gemv(Engine *e, Array y, Complex alpha, Matrix A, MatrixOp op, Array x, Complex beta) {
    if (skinny_gemm(e, matrix_of(y), alpha.re, A, op, matrix_of(x), beta.re))
        return;
    if (beta.re == 0 && beta.im == 0) { /* some kernels would multiply a NaN in y by that zero */
        array_clear(e, y);
        beta.re = 1;
    }
#define GEMV(FACTOR)                                                                  \
    transpose_of(op), (int)A.rows, (int)A.cols, FACTOR(alpha), STORED(A), DATA(x), 1, \
        FACTOR(beta), DATA(y), 1
    BLAS(e, A, gemv, GEMV);
}

void blas_gemm(Engine *e, Matrix C, Complex alpha, Matrix A, MatrixOp op_a, Matrix B, MatrixOp op_b,
               Complex beta) {
    if (op_b == MATRIX_PLAIN && skinny_gemm(e, C, alpha.re, A, op_a, B, beta.re))
        return;
    const int inner = (int)(op_a == MATRIX_PLAIN ? A.cols : A.rows);
#define GEMM(FACTOR)                                                                        \
    transpose_of(op_a), transpose_of(op_b), (int)C.rows, (int)C.cols, inner, FACTOR(alpha), \
        STORED(A), STORED(B), FACTOR(beta), STORED(C)
    BLAS(e, A, gemm, GEMM);
}
