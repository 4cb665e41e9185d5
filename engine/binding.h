/* The backend interface: what an engine implements for the shared code of engine/. An engine also
 * provides its kernel forms, recording.h, and the functions of engine.h that engine.c does not
 * define. Algorithms do not include this header.
 *
 * Except for storage_release, these are called only before any failure, and with checked
 * arguments. */
#ifndef WISP_ENGINE_BINDING_H
#define WISP_ENGINE_BINDING_H

#include "engine/csr.h"
#include "engine/factors.h"
#include "engine/fft.h"
#include "engine/host_tasks.h"
#include "engine/sparse_factors.h"

/* What kind of address an array has, so that MPI can be handed those that it can use. */
typedef enum { MEMORY_OPAQUE, MEMORY_HOST, MEMORY_CUDA } MemoryKind;

/* The first member of every engine's struct. */
typedef struct {
    WispError error;
    EngineUsage usage;
    Array workspace;
    int64_t largest_bytes;                          /* in one array; 0 if there is no limit */
    bool has_latency;                               /* see engine_has_latency */
    bool offers_unified_memory, has_unified_memory; /* the engine sets the first */
    int is_interrupted;                             /* the one member that another thread may set */
    bool has_met_interrupt;                         /* whether that is its error */
    bool takes_fft_batches; /* if not, the shared code gives it one transform at a time */
    void *stream;           /* on which it works, if its memory is MEMORY_CUDA */
    void *extension;        /* see extension.h */
    MemoryKind memory_kind;
    struct Communicator *communicator; /* see ranks.h; NULL on one rank */
    struct Exchange *exchange;         /* see halo.h */
    /* Set while an exchange is in flight. The shared code calls it before any other work. */
    void (*finish_exchange)(Engine *e);
    /* Set by an engine that has host threads of its own, which then serve host_tasks.h too. */
    void (*run_host_tasks)(Engine *e, int count, HostTask *task, const void *context);
    int host_threads;
    SolverLog log;
} EngineState;

/* Device memory. Sizes are in bytes, and positive. Allocation returns 0 if memory has run out. */
Address storage_allocate(Engine *e, int64_t bytes);
void storage_release(Engine *e, Address address);
void storage_zero(Engine *e, Address to, int64_t bytes);
void storage_copy(Engine *e, Address to, Address from, int64_t bytes);

/* When these return, the host's buffer may be reused, or read. */
void storage_upload(Engine *e, Address to, const void *from, int64_t bytes);
void storage_download(Engine *e, void *to, Address from, int64_t bytes);

/* As in matrix.h and factors.h. For real matrices, α and β are real and the adjoint is the
 * transpose. */
void blas_gemv(Engine *e, Array y, Complex alpha, Matrix A, MatrixOp op, Array x, Complex beta);
void blas_gemm(Engine *e, Matrix C, Complex alpha, Matrix A, MatrixOp op_a, Matrix B, MatrixOp op_b,
               Complex beta);
void blas_trsm(Engine *e, Matrix B, Matrix R, MatrixOp op);
int64_t lapack_getrf(Engine *e, Factors lu);
void lapack_getrs(Engine *e, Matrix B, Factors lu, MatrixOp op);
int64_t lapack_potrf(Engine *e, Matrix A);
void lapack_potrs(Engine *e, Matrix B, Matrix L);
void lapack_geqrf(Engine *e, Factors qr);
void lapack_unmqr(Engine *e, Matrix B, Factors qr, MatrixOp op);

/* Called only for a matrix with at least one entry. A plan belongs to the pool, and may be NULL. */
struct CsrPlan *sparse_plan(Engine *e, Pool *pool, const Csr *A);
void sparse_apply(Engine *e, Array y, const Csr *A, Array x);

/* As in sparse_factors.h, for a whole matrix and whole vectors. */
struct FactorPlan *sparse_analyze(Engine *e, Pool *pool, const WispMatrix *A, FactorKind kind,
                                  FactorForecast *forecast);
bool sparse_factorize(Engine *e, struct FactorPlan *plan);
void sparse_substitute(Engine *e, Matrix B, struct FactorPlan *plan, MatrixOp op);

struct FftPlan *fourier_plan(Engine *e, Pool *pool, const Fft *fft);
void fourier_transform(Engine *e, const Fft *fft, Array to, Array from, bool inverse);

/* Helpers that the shared code provides to engines. */

static inline void engine_finish_exchange(Engine *e) {
    if (((EngineState *)e)->finish_exchange)
        ((EngineState *)e)->finish_exchange(e);
}

/* Returns whether a kernel should run: the engine has not failed, and the tag is in range. */
bool engine_may_launch(Engine *e, const char *kernel, int tag, int tags);

/* Returns scratch memory that is valid for one call. It grows and never shrinks; engine_destroy
 * must free state.workspace. */
Address engine_workspace(Engine *e, int64_t bytes);

/* Check the element types of two arrays, or the shape of a matrix. Both report a mismatch under the
 * name `call`, and return engine_ok. */
bool engine_check_elements(Engine *e, const char *call, Array x, Array y, Number alpha);
bool engine_check_matrix(Engine *e, const char *call, Matrix A, int64_t rows, int64_t cols);

/* The same check for an engine that implements REDUCE_ALONG itself. A result takes `size` bytes. */
bool engine_check_axis(Engine *e, const char *call, Array result, int64_t size, Box box, int axis);

#endif
