/* Factorisations and triangular solves on the host, by LAPACKE and OpenBLAS. */
#include <lapacke.h>

#include "engine/parts/openblas.h"

#define LAPACK(e, info, A, real_name, complex_name, ...)                                         \
    WITH_THREADS(e,                                                                              \
                 info = array_is_complex((A).values)                                             \
                            ? COMPLEX_CALL(LAPACKE, complex_name)(LAPACK_COL_MAJOR, __VA_ARGS__) \
                            : REAL_CALL(LAPACKE, real_name)(LAPACK_COL_MAJOR, __VA_ARGS__))

static char letter_of(Matrix A, MatrixOp op) {
    return "NTC"[op == MATRIX_ADJOINT && !array_is_complex(A.values) ? MATRIX_TRANSPOSED : op];
}

void blas_trsm(Engine *e, Matrix B, Matrix R, MatrixOp op) {
    const Complex one = {1, 0};
#define TRSM(FACTOR)                                                                              \
    CblasLeft, CblasUpper, transpose_of(op), CblasNonUnit, (int)B.rows, (int)B.cols, FACTOR(one), \
        STORED(R), STORED(B)
    if (host_borrow(e, R.values) && host_borrow(e, B.values))
        BLAS(e, R, trsm, TRSM);
    host_return(e);
}

static bool borrow_factors(Engine *e, Factors f) {
    return host_borrow(e, f.A.values) && host_borrow(e, f.extra);
}

static int64_t finish(Engine *e, const char *routine, int info) {
    host_return(e);
    if (info < 0)
        engine_fail(e, WISP_FAILED, routine, "LAPACK refused argument %d", -info);
    return int_max(info, 0);
}

int64_t lapack_getrf(Engine *e, Factors lu) {
    const int n = (int)lu.A.rows;
    int info = 0;
    if (borrow_factors(e, lu))
        LAPACK(e, info, lu.A, getrf_work, getrf_work, n, n, STORED(lu.A), DATA(lu.extra));
    return finish(e, __func__, info);
}

void lapack_getrs(Engine *e, Matrix B, Factors lu, MatrixOp op) {
    int info = 0;
    if (borrow_factors(e, lu) && host_borrow(e, B.values))
        LAPACK(e, info, B, getrs_work, getrs_work, letter_of(B, op), (int)B.rows, (int)B.cols,
               STORED(lu.A), DATA(lu.extra), STORED(B));
    finish(e, __func__, info);
}

int64_t lapack_potrf(Engine *e, Matrix A) {
    int info = 0;
    if (host_borrow(e, A.values))
        LAPACK(e, info, A, potrf_work, potrf_work, 'L', (int)A.rows, STORED(A));
    return finish(e, __func__, info);
}

void lapack_potrs(Engine *e, Matrix B, Matrix L) {
    int info = 0;
    if (host_borrow(e, L.values) && host_borrow(e, B.values))
        LAPACK(e, info, B, potrs_work, potrs_work, 'L', (int)B.rows, (int)B.cols, STORED(L),
               STORED(B));
    finish(e, __func__, info);
}

/* Workspace for LAPACK's widest block of Householder reflectors: 64 elements for each column, and
 * their 65×64 triangular factor. */
static Array reflector_room(Engine *e, Matrix A) {
    const int64_t wanted = 64 * (A.cols + 65), count = wanted < INT32_MAX ? wanted : INT32_MAX;
    return (Array){{engine_workspace(e, count * A.values.size)}, count, A.values.size};
}

void lapack_geqrf(Engine *e, Factors qr) {
    const Array work = reflector_room(e, qr.A);
    int info = 0;
    if (host_borrow(e, work) && borrow_factors(e, qr))
        LAPACK(e, info, qr.A, geqrf_work, geqrf_work, (int)qr.A.rows, (int)qr.A.cols, STORED(qr.A),
               DATA(qr.extra), DATA(work), (int)work.count);
    finish(e, __func__, info);
}

void lapack_unmqr(Engine *e, Matrix B, Factors qr, MatrixOp op) {
    const Array work = reflector_room(e, B);
    int info = 0;
    if (host_borrow(e, work) && borrow_factors(e, qr) && host_borrow(e, B.values))
        LAPACK(e, info, B, ormqr_work, unmqr_work, 'L', letter_of(B, op), (int)B.rows, (int)B.cols,
               (int)qr.A.cols, STORED(qr.A), DATA(qr.extra), STORED(B), DATA(work),
               (int)work.count);
    finish(e, __func__, info);
}
