/* Calling OpenBLAS and LAPACKE on an engine's arrays. */
#ifndef WISP_ENGINE_PARTS_OPENBLAS_H
#define WISP_ENGINE_PARTS_OPENBLAS_H

#include <cblas.h>
#include <omp.h>

#include "engine/binding.h"

/* An engine that takes lapack.c provides these three. A borrowed array may be used by the host at
 * its own address, until all are returned. Borrowing gives whether the engine is still sound. */
bool host_borrow(Engine *e, Array array);
void host_return(Engine *e);
int host_threads(const Engine *e);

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
        omp_set_num_threads(host_threads(e));      \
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

#define DATA(array) ((void *)(array).view.address)
#define STORED(A) DATA((A).values), (int)(A).stride

static inline CBLAS_TRANSPOSE transpose_of(MatrixOp op) {
    return op == MATRIX_PLAIN        ? CblasNoTrans
           : op == MATRIX_TRANSPOSED ? CblasTrans
                                     : CblasConjTrans;
}

#endif
