/* Dense algebra by OpenBLAS and LAPACKE. */
#include <cblas.h>
#include <lapacke.h>
#include <omp.h>

#include "engine/cpu/cpu.h"

#if WISP_REAL_BITS == 64
#define REAL_CALL(library, name) library##_d##name
#define COMPLEX_CALL(library, name) library##_z##name
#else
#define REAL_CALL(library, name) library##_s##name
#define COMPLEX_CALL(library, name) library##_c##name
#endif

/* OpenBLAS takes as many threads as OpenMP offers the caller, whose own setting must come back. */
#define WITH_THREADS(e, call)                      \
    do {                                           \
        const int callers = omp_get_max_threads(); \
        omp_set_num_threads((e)->threads);         \
        call;                                      \
        omp_set_num_threads(callers);              \
    } while (0)

/* The routine of A's kind. FACTOR passes α or β: a real routine takes it by value. */
#define BLAS(e, A, name, ARGUMENTS)                                                           \
    WITH_THREADS(e, array_is_complex((A).values)                                              \
                        ? COMPLEX_CALL(cblas, name)(CblasColMajor, ARGUMENTS(COMPLEX_FACTOR)) \
                        : REAL_CALL(cblas, name)(CblasColMajor, ARGUMENTS(REAL_FACTOR)))
#define REAL_FACTOR(z) (z).re
#define COMPLEX_FACTOR(z) &(z)

#define LAPACK(e, info, A, real_name, complex_name, ...)                                         \
    WITH_THREADS(e,                                                                              \
                 info = array_is_complex((A).values)                                             \
                            ? COMPLEX_CALL(LAPACKE, complex_name)(LAPACK_COL_MAJOR, __VA_ARGS__) \
                            : REAL_CALL(LAPACKE, real_name)(LAPACK_COL_MAJOR, __VA_ARGS__))

#define DATA(array) ((void *)(array).view.address)
#define STORED(A) DATA((A).values), (int)(A).stride

Phrase cpu_blas_name(void) {
    char version[16] = "";
    Phrase name;
    sscanf(openblas_get_config(), "OpenBLAS %15s", version);
    text_format(name.text, sizeof name.text, "OpenBLAS %s for %s", version,
                openblas_get_corename());
    return name;
}

static CBLAS_TRANSPOSE transpose_of(MatrixOp op) {
    return op == MATRIX_PLAIN        ? CblasNoTrans
           : op == MATRIX_TRANSPOSED ? CblasTrans
                                     : CblasConjTrans;
}

static char letter_of(Matrix A, MatrixOp op) {
    return "NTC"[op == MATRIX_ADJOINT && !array_is_complex(A.values) ? MATRIX_TRANSPOSED : op];
}

void blas_gemv(Engine *e, Array y, Complex alpha, Matrix A, MatrixOp op, Array x, Complex beta) {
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
    const int inner = (int)(op_a == MATRIX_PLAIN ? A.cols : A.rows);
#define GEMM(FACTOR)                                                                        \
    transpose_of(op_a), transpose_of(op_b), (int)C.rows, (int)C.cols, inner, FACTOR(alpha), \
        STORED(A), STORED(B), FACTOR(beta), STORED(C)
    BLAS(e, A, gemm, GEMM);
}

void blas_trsm(Engine *e, Matrix B, Matrix R, MatrixOp op) {
    const Complex one = {1, 0};
#define TRSM(FACTOR)                                                                              \
    CblasLeft, CblasUpper, transpose_of(op), CblasNonUnit, (int)B.rows, (int)B.cols, FACTOR(one), \
        STORED(R), STORED(B)
    BLAS(e, R, trsm, TRSM);
}

static int64_t checked(Engine *e, const char *routine, int info) {
    if (info < 0)
        engine_fail(e, WISP_FAILED, routine, "LAPACK refused argument %d", -info);
    return int_max(info, 0);
}

int64_t lapack_getrf(Engine *e, Factors lu) {
    const int n = (int)lu.A.rows;
    int info;
    LAPACK(e, info, lu.A, getrf_work, getrf_work, n, n, STORED(lu.A), DATA(lu.extra));
    return checked(e, __func__, info);
}

void lapack_getrs(Engine *e, Matrix B, Factors lu, MatrixOp op) {
    int info;
    LAPACK(e, info, B, getrs_work, getrs_work, letter_of(B, op), (int)B.rows, (int)B.cols,
           STORED(lu.A), DATA(lu.extra), STORED(B));
    checked(e, __func__, info);
}

int64_t lapack_potrf(Engine *e, Matrix A) {
    int info;
    LAPACK(e, info, A, potrf_work, potrf_work, 'L', (int)A.rows, STORED(A));
    return checked(e, __func__, info);
}

void lapack_potrs(Engine *e, Matrix B, Matrix L) {
    int info;
    LAPACK(e, info, B, potrs_work, potrs_work, 'L', (int)B.rows, (int)B.cols, STORED(L), STORED(B));
    checked(e, __func__, info);
}

/* Room for LAPACK's widest block of reflectors: 64 elements a column, and their 65×64 triangle. */
static Array reflector_room(Engine *e, Matrix A) {
    const int64_t wanted = 64 * (A.cols + 65), count = wanted < INT32_MAX ? wanted : INT32_MAX;
    return (Array){{engine_workspace(e, count * A.values.size)}, count, A.values.size};
}

void lapack_geqrf(Engine *e, Factors qr) {
    const Array work = reflector_room(e, qr.A);
    int info = 0;
    if (engine_ok(e))
        LAPACK(e, info, qr.A, geqrf_work, geqrf_work, (int)qr.A.rows, (int)qr.A.cols, STORED(qr.A),
               DATA(qr.extra), DATA(work), (int)work.count);
    checked(e, __func__, info);
}

void lapack_unmqr(Engine *e, Matrix B, Factors qr, MatrixOp op) {
    const Array work = reflector_room(e, B);
    int info = 0;
    if (engine_ok(e))
        LAPACK(e, info, B, ormqr_work, unmqr_work, 'L', letter_of(B, op), (int)B.rows, (int)B.cols,
               (int)qr.A.cols, STORED(qr.A), DATA(qr.extra), STORED(B), DATA(work),
               (int)work.count);
    checked(e, __func__, info);
}
