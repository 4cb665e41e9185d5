/* GPUEngine: device memory, one stream, cuBLAS, cuSOLVER, cuSPARSE and cuFFT. */
#ifndef WISP_ENGINE_CUDA_GPU_H
#define WISP_ENGINE_CUDA_GPU_H

#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <cufft.h>
#include <cusolverDn.h>
#include <cusparse.h>

#include "engine/binding.h"
#include "engine/kernel.h"

/* As in cuda_gl_interop.h, which would need OpenGL's headers. */
cudaError_t cudaGraphicsGLRegisterBuffer(cudaGraphicsResource_t *resource, unsigned buffer,
                                         unsigned flags);

#ifndef GPU_STAGE_BYTES
#define GPU_STAGE_BYTES (8 << 20)
#endif

enum {
    GPU_MAX_PARTIALS = 4096, /* blocks of a reduction: a few waves of the largest card */
    GPU_MARKS = 64
};

/* A pinned staging buffer for transfers, and the event that marks its last use. */
typedef struct {
    void *memory;
    cudaEvent_t used;
    bool busy;
} GpuStagingBuffer;

/* An event in the stream. The work after it is attributed to `timer`. */
typedef struct {
    cudaEvent_t event;
    int timer;
} GpuMark;

struct GPUEngine {
    EngineState state;
    int device;
    char name[128];
    cudaStream_t stream;
    Address partials; /* GPU_MAX_PARTIALS scalars */
    Address info;     /* cuSOLVER's devInfo */

    GpuStagingBuffer stages[2]; /* the host works on one while the other is in flight */
    int next_stage;

    GpuMark marks[GPU_MARKS];
    int mark_count;
    double seconds[ENGINE_TIMERS];

    /* Each handle is created on first use, because together they take a second and hundreds of
     * megabytes. */
    cublasHandle_t blas;
    cusolverDnHandle_t solver;
    cusolverDnParams_t solver_params;
    cusparseHandle_t sparse;
    void *host_workspace;
    size_t host_workspace_bytes;
};

/* Calls a CUDA library function with the engine's device current, unless the engine has failed.
 * Evaluates to engine_ok. */
#define GPU_CALL(e, function, ...) \
    (gpu_enter(e) ? GPU_CHECK(e, GPU_NAME(function), function(__VA_ARGS__)) : false)
// clang-format off
#define GPU_CHECK(e, name, call)                     \
    _Generic(call, cudaError_t: gpu_check,           \
                   cublasStatus_t: gpu_check_blas,     \
                   cusolverStatus_t: gpu_check_solver, \
                   cusparseStatus_t: gpu_check_sparse, \
                   cufftResult: gpu_check_fft)(e, name, call)
// clang-format on
#define GPU_NAME(function) #function

bool gpu_enter(Engine *e);
bool gpu_check(Engine *e, const char *call, cudaError_t status);
bool gpu_check_blas(Engine *e, const char *call, cublasStatus_t status);
bool gpu_check_solver(Engine *e, const char *call, cusolverStatus_t status);
bool gpu_check_sparse(Engine *e, const char *call, cusparseStatus_t status);
bool gpu_check_fft(Engine *e, const char *call, cufftResult status);

/* Waits for the stream, even after a failure. Call it before releasing anything that the stream may
 * still use. */
void gpu_drain(Engine *e);

#define GPU_DATA(array) ((void *)(array).view.address)
#define GPU_STORED(A) GPU_DATA((A).values), (A).stride

static inline cudaDataType gpu_type(Array x) {
    if (sizeof(Real) == sizeof(double))
        return array_is_complex(x) ? CUDA_C_64F : CUDA_R_64F;
    return array_is_complex(x) ? CUDA_C_32F : CUDA_R_32F;
}

/* cuSOLVER refuses the adjoint of a real matrix. */
static inline cublasOperation_t gpu_operation(Matrix A, MatrixOp op) {
    if (op == MATRIX_PLAIN)
        return CUBLAS_OP_N;
    return op == MATRIX_ADJOINT && array_is_complex(A.values) ? CUBLAS_OP_C : CUBLAS_OP_T;
}

#endif
