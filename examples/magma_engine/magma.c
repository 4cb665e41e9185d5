/* The CUDA engine, with MAGMA's LU, Cholesky and QR in place of cuSOLVER's.
 *
 * MAGMA works on streams of its own and on the host, and returns when it is done. It keeps pivots
 * and Householder factors on the host, so they are copied to and from the Factors' extra array. */
#include <stdbool.h> /* which MAGMA's header needs */

#include <magma_v2.h>

#include "engine/cuda/gpu.h"
#include "engine/extension.h"

REPLACES(engine_create);
REPLACES(engine_destroy);
REPLACES(lapack_getrf);
REPLACES(lapack_getrs);
REPLACES(lapack_potrf);
REPLACES(lapack_potrs);
REPLACES(lapack_geqrf);
REPLACES(lapack_unmqr);

#if WISP_REAL_BITS == 64
#define REAL_ROUTINE(name) magma_d##name##_gpu
#define COMPLEX_ROUTINE(name) magma_z##name##_gpu
#else
#define REAL_ROUTINE(name) magma_s##name##_gpu
#define COMPLEX_ROUTINE(name) magma_c##name##_gpu
#endif

#define STORED(A) GPU_DATA((A).values), (magma_int_t)(A).stride

/* Calls the routine for A's type, once the engine's own work is done, and with its card current.
 * Evaluates to LAPACK's info. */
#define MAGMA(e, A, real_name, complex_name, ...)                                            \
    finish(e, __func__,                                                                      \
           !begin(e)                      ? 0                                                \
           : array_is_complex((A).values) ? COMPLEX_ROUTINE(complex_name)(__VA_ARGS__, INFO) \
                                          : REAL_ROUTINE(real_name)(__VA_ARGS__, INFO))
#define INFO (&(magma_int_t){0}) /* each routine also returns it */

static bool begin(Engine *e) {
    engine_synchronize(e);
    return gpu_enter(e) && engine_ok(e);
}

static int64_t finish(Engine *e, const char *call, magma_int_t info) {
    gpu_leave(e, true);
    if (info < 0)
        engine_fail(e, WISP_FAILED, call, "MAGMA failed: %s", magma_strerror(info));
    return info > 0 ? info : 0;
}

static magma_trans_t operation_of(Matrix A, MatrixOp op) {
    if (op == MATRIX_PLAIN)
        return MagmaNoTrans;
    return op == MATRIX_ADJOINT && array_is_complex(A.values) ? MagmaConjTrans : MagmaTrans;
}

static void *host_room(Engine *e, Pool *pool, Array array) {
    return pool_host(e, pool, array.count * array.size, NULL);
}

static void *host_copy(Engine *e, Pool *pool, Array array) {
    void *copy = host_room(e, pool, array);
    array_download(e, copy, array);
    return copy;
}

int64_t REPLACEMENT(lapack_getrf)(Engine *e, Factors lu) {
    Pool pool = {0};
    void *pivots = host_room(e, &pool, lu.extra);
    const int64_t info = MAGMA(e, lu.A, getrf, getrf, lu.A.rows, lu.A.cols, STORED(lu.A), pivots);
    array_upload(e, lu.extra, pivots);
    pool_free(e, &pool);
    return info;
}

void REPLACEMENT(lapack_getrs)(Engine *e, Matrix B, Factors lu, MatrixOp op) {
    Pool pool = {0};
    void *pivots = host_copy(e, &pool, lu.extra);
    MAGMA(e, B, getrs, getrs, operation_of(B, op), B.rows, B.cols, STORED(lu.A), pivots, STORED(B));
    pool_free(e, &pool);
}

int64_t REPLACEMENT(lapack_potrf)(Engine *e, Matrix A) {
    return MAGMA(e, A, potrf, potrf, MagmaLower, A.rows, STORED(A));
}

void REPLACEMENT(lapack_potrs)(Engine *e, Matrix B, Matrix L) {
    MAGMA(e, B, potrs, potrs, MagmaLower, B.rows, B.cols, STORED(L), STORED(B));
}

/* Of MAGMA's three QR routines, this one leaves R in the upper triangle, as LAPACK does. */
void REPLACEMENT(lapack_geqrf)(Engine *e, Factors qr) {
    Pool pool = {0};
    void *tau = host_room(e, &pool, qr.extra);
    MAGMA(e, qr.A, geqrf2, geqrf2, qr.A.rows, qr.A.cols, STORED(qr.A), tau);
    array_upload(e, qr.extra, tau);
    pool_free(e, &pool);
}

/* MAGMA needs the reflectors on the host too, and overwrites R on the card, so it gets copies. */
void REPLACEMENT(lapack_unmqr)(Engine *e, Matrix B, Factors qr, MatrixOp op) {
    Pool pool = {0};
    const Matrix A = pool_matrix(e, &pool, qr.A.rows, qr.A.cols, qr.A.values.size);
    matrix_copy(e, A, qr.A, MATRIX_PLAIN);
    void *tau = host_copy(e, &pool, qr.extra), *reflectors = host_copy(e, &pool, A.values);
    MAGMA(e, B, ormqr2, unmqr2, MagmaLeft, operation_of(B, op), B.rows, B.cols, A.cols, STORED(A),
          tau, STORED(B), reflectors, A.stride);
    pool_free(e, &pool);
}

/* MAGMA counts its starts, and stops at the last finalize. */
Engine *REPLACEMENT(engine_create)(int device, int threads, WispError *error) {
    Engine *e = INHERITED(engine_create)(device, threads, error);
    if (!e)
        return NULL;
    gpu_enter(e);
    const magma_int_t status = magma_init();
    gpu_leave(e, true);
    if (status == MAGMA_SUCCESS)
        return e;
    error_set(error, WISP_UNAVAILABLE, "MAGMA does not start: %s", magma_strerror(status));
    INHERITED(engine_destroy)(e);
    return NULL;
}

void REPLACEMENT(engine_destroy)(Engine *e) {
    if (e)
        magma_finalize();
    INHERITED(engine_destroy)(e);
}
