/* GPUEngine: device memory, one stream, cuBLAS, cuSOLVER, cuSPARSE and cuFFT. */
#ifndef WISP_ENGINE_CUDA_GPU_H
#define WISP_ENGINE_CUDA_GPU_H

#include <cublas_v2.h>
#include <cuda.h>
#include <cuda_runtime_api.h>
#include <cufft.h>
#include <cusolverDn.h>
#include <cusparse.h>
#include <nvrtc.h>

#include "base/communicator.h"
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
    GPU_MARKS = 64,
    GPU_LIBRARIES = 6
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

typedef struct {
    const GpuKernel *kernel;
    const void *entry, *args;
    dim3 grid;
    unsigned threads;
    GpuLaunchBox box;
} GpuLaunch;

struct GPUEngine {
    EngineState state;
    int device, architecture; /* 90 for sm_90 */
    char name[128];
    void *libraries[GPU_LIBRARIES]; /* from dlopen */
    __typeof__(cuCtxGetCurrent) *get_context;
    __typeof__(cuCtxSetCurrent) *set_context;
    CUcontext callers_context; /* between gpu_enter and gpu_leave */
    cudaStream_t stream;
    Address partials; /* GPU_MAX_PARTIALS scalars */
    Address arrivals; /* a reduction's count of its finished blocks, and else 0 */
    Address info;     /* cuSOLVER's devInfo */

    struct RecordingPlan *recording; /* while one is playing */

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

/* A pointer to a function that is not the runtime's. */
#ifdef GPU_LIBRARIES_ARE_LINKED
#define GPU_FUNCTION(e, function) ((void)(e), &(function))
#else
#define GPU_FUNCTION(e, function) ((__typeof__(function) *)gpu_find(e, GPU_NAME(function)))
#endif

/* Makes a call with the engine's device current, even after a failure. Evaluates to its success. */
#define GPU_ALWAYS(e, name, call) gpu_leave(e, (gpu_enter(e), GPU_CHECK(e, name, call)))

/* Call a function of the runtime, or of a library, unless the engine has failed. They evaluate to
 * engine_ok. */
#define GPU_CALL(e, function, ...) GPU_TRY(e, GPU_NAME(function), function(__VA_ARGS__))
#define GPU_LIBRARY_CALL(e, function, ...) \
    ((void)GPU_FUNCTION(e, function),      \
     GPU_TRY(e, GPU_NAME(function), GPU_FUNCTION(e, function)(__VA_ARGS__)))
#define GPU_TRY(e, name, call) \
    (engine_ok(e) ? gpu_leave(e, gpu_enter(e) && GPU_CHECK(e, name, call)) : false)

/* Releases an object with the engine's device current, even after a failure. `function` may be a
 * GPU_FUNCTION. */
#define GPU_RELEASE(e, function, object) \
    ((void)gpu_enter(e), (void)(function)(object), (void)gpu_leave(e, true))

// clang-format off
#define GPU_CHECK(e, name, call)                     \
    _Generic(call, cudaError_t: gpu_check,           \
                   cublasStatus_t: gpu_check_blas,     \
                   cusolverStatus_t: gpu_check_solver, \
                   cusparseStatus_t: gpu_check_sparse, \
                   nvrtcResult: gpu_check_compiler,    \
                   CUresult: gpu_check_driver,         \
                   cufftResult: gpu_check_fft)(e, name, call)
// clang-format on
#define GPU_NAME(function) #function
#define GPU_NAME_OF(macro) GPU_NAME(macro)

/* The current device belongs to the thread, which other code may share. The first makes the
 * engine's current, and the second puts back what was. It returns `result`. They do not nest.
 * All work that was asked for before gpu_enter is in the stream when it returns. */
bool gpu_enter(Engine *e);
bool gpu_leave(Engine *e, bool result);

void gpu_start(Engine *e, const GpuLaunch *launch);

/* While a recording plays, gpu_hold keeps a launch back, and returns true. gpu_flush starts those
 * that are held. */
bool gpu_hold(Engine *e, const GpuLaunch *launch);
void gpu_flush(Engine *e);

/* Returns a function of the driver or of a library; or NULL, having failed the engine. */
void *gpu_find(Engine *e, const char *function);

bool gpu_check(Engine *e, const char *call, cudaError_t status);
bool gpu_check_blas(Engine *e, const char *call, cublasStatus_t status);
bool gpu_check_solver(Engine *e, const char *call, cusolverStatus_t status);
bool gpu_check_sparse(Engine *e, const char *call, cusparseStatus_t status);
bool gpu_check_fft(Engine *e, const char *call, cufftResult status);
bool gpu_check_compiler(Engine *e, const char *call, nvrtcResult status);
bool gpu_check_driver(Engine *e, const char *call, CUresult status);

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
