/* Factorisations by cuSOLVER: its 64-bit calls, except for applying Q, which has none. */
#include <stdlib.h>

#include "engine/cuda/gpu.h"

#if WISP_REAL_BITS == 64
#define ORMQR(suffix) cusolverDnDormqr##suffix
#define UNMQR(suffix) cusolverDnZunmqr##suffix
#else
#define ORMQR(suffix) cusolverDnSormqr##suffix
#define UNMQR(suffix) cusolverDnCunmqr##suffix
#endif

#define SOLVER(e, function, ...) \
    (open_solver(e), GPU_LIBRARY_CALL(e, function, (e)->solver, (e)->solver_params, __VA_ARGS__))
#define TYPED(A) gpu_type((A).values), GPU_STORED(A)
#define INFO(e) ((int *)(e)->info)

static void open_solver(Engine *e) {
    if (e->solver)
        return;
    GPU_LIBRARY_CALL(e, cusolverDnCreate, &e->solver);
    GPU_LIBRARY_CALL(e, cusolverDnSetStream, e->solver, e->stream);
    GPU_LIBRARY_CALL(e, cusolverDnCreateParams, &e->solver_params);
}

/* A call's two workspaces, with their sizes in bytes. */
typedef struct {
    void *device, *host;
    size_t device_bytes, host_bytes;
} Workspaces;

#define WANTED(w) &(w).device_bytes, &(w).host_bytes
#define GIVEN(w) (w).device, (w).device_bytes, (w).host, (w).host_bytes

static void allocate_workspaces(Engine *e, Workspaces *w) {
    w->device = engine_workspace(e, (int64_t)w->device_bytes + 1);
    if (w->host_bytes > e->host_workspace_bytes) {
        gpu_drain(e);
        free(e->host_workspace);
        e->host_workspace = error_calloc(&e->state.error, (int64_t)w->host_bytes, 1);
        e->host_workspace_bytes = w->host_bytes;
    }
    w->host = e->host_workspace;
}

/* Reads devInfo. A failed factorisation is reported there, and not in the call's status. */
static int64_t read_info(Engine *e, const char *routine) {
    int info = 0;
    array_download(e, &info, (Array){{e->info}, 1, sizeof info});
    if (info < 0)
        engine_fail(e, WISP_FAILED, routine, "cuSOLVER refused argument %d", -info);
    return int_max(info, 0);
}

int64_t lapack_getrf(Engine *e, Factors lu) {
    const Matrix A = lu.A;
    Workspaces w = {0};
    SOLVER(e, cusolverDnXgetrf_bufferSize, A.rows, A.cols, TYPED(A), gpu_type(A.values), WANTED(w));
    allocate_workspaces(e, &w);
    SOLVER(e, cusolverDnXgetrf, A.rows, A.cols, TYPED(A), GPU_DATA(lu.extra), gpu_type(A.values),
           GIVEN(w), INFO(e));
    return read_info(e, __func__);
}

void lapack_getrs(Engine *e, Matrix B, Factors lu, MatrixOp op) {
    SOLVER(e, cusolverDnXgetrs, gpu_operation(B, op), B.rows, B.cols, TYPED(lu.A),
           GPU_DATA(lu.extra), TYPED(B), INFO(e));
}

int64_t lapack_potrf(Engine *e, Matrix A) {
    Workspaces w = {0};
    SOLVER(e, cusolverDnXpotrf_bufferSize, CUBLAS_FILL_MODE_LOWER, A.rows, TYPED(A),
           gpu_type(A.values), WANTED(w));
    allocate_workspaces(e, &w);
    SOLVER(e, cusolverDnXpotrf, CUBLAS_FILL_MODE_LOWER, A.rows, TYPED(A), gpu_type(A.values),
           GIVEN(w), INFO(e));
    return read_info(e, __func__);
}

void lapack_potrs(Engine *e, Matrix B, Matrix L) {
    SOLVER(e, cusolverDnXpotrs, CUBLAS_FILL_MODE_LOWER, B.rows, B.cols, TYPED(L), TYPED(B),
           INFO(e));
}

void lapack_geqrf(Engine *e, Factors qr) {
    const Matrix A = qr.A;
    const cudaDataType type = gpu_type(A.values);
    Workspaces w = {0};
    SOLVER(e, cusolverDnXgeqrf_bufferSize, A.rows, A.cols, TYPED(A), type, GPU_DATA(qr.extra), type,
           WANTED(w));
    allocate_workspaces(e, &w);
    SOLVER(e, cusolverDnXgeqrf, A.rows, A.cols, TYPED(A), type, GPU_DATA(qr.extra), type, GIVEN(w),
           INFO(e));
}

#define APPLY_Q(suffix, ...)                                                                   \
    (array_is_complex(B.values) ? GPU_LIBRARY_CALL(e, UNMQR(suffix), Q_ARGUMENTS, __VA_ARGS__) \
                                : GPU_LIBRARY_CALL(e, ORMQR(suffix), Q_ARGUMENTS, __VA_ARGS__))
#define Q_ARGUMENTS                                                                              \
    e->solver, CUBLAS_SIDE_LEFT, gpu_operation(B, op), (int)B.rows, (int)B.cols, (int)qr.A.cols, \
        GPU_DATA(qr.A.values), (int)qr.A.stride, GPU_DATA(qr.extra), GPU_DATA(B.values),         \
        (int)B.stride

void lapack_unmqr(Engine *e, Matrix B, Factors qr, MatrixOp op) {
    int elements = 0;
    open_solver(e);
    if (!APPLY_Q(_bufferSize, &elements) ||
        !ENGINE_REQUIRE(e, elements >= 0, "the matrix is too large for cuSOLVER to apply its Q"))
        return;
    void *work = engine_workspace(e, (elements + (int64_t)1) * B.values.size);
    APPLY_Q(, work, elements, INFO(e));
}
