/* Calling OpenBLAS and LAPACKE on an engine's arrays. */
#ifndef WISP_ENGINE_PARTS_OPENBLAS_H
#define WISP_ENGINE_PARTS_OPENBLAS_H

#include <cblas.h>

#include "engine/binding.h"
#include "engine/host/threads.h"

/* An engine that uses lapack.c provides these three. host_borrow makes an array accessible to the
 * host at its own address, and returns engine_ok. host_return ends all such access. */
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

#define WITH_THREADS(e, call)                                   \
    do {                                                        \
        const int callers = host_blas_threads(host_threads(e)); \
        call;                                                   \
        host_blas_threads(callers);                             \
    } while (0)

/* Calls the real or complex routine, by A's type. ARGUMENTS receives a macro that passes α or β: by
 * value to a real routine, and by pointer to a complex one. */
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
