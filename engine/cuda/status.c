/* Converts the status codes of the CUDA libraries into the engine's error. */
#include "engine/cuda/gpu.h"

/* Work is asynchronous, so the call that reports an error may not be the one that caused it. */
static bool fail(Engine *e, const char *call, bool out_of_memory, const char *cause, int status) {
    if (out_of_memory)
        engine_fail(e, WISP_BAD_INPUT, call, "the GPU is out of memory");
    else
        engine_fail(e, WISP_FAILED, call, "the GPU failed at or before this call: %s (status %d)",
                    cause, status);
    return false;
}

bool gpu_check(Engine *e, const char *call, cudaError_t status) {
    return status == cudaSuccess || fail(e, call, status == cudaErrorMemoryAllocation,
                                         cudaGetErrorString(status), (int)status);
}

bool gpu_check_blas(Engine *e, const char *call, cublasStatus_t status) {
    return status == CUBLAS_STATUS_SUCCESS ||
           fail(e, call, status == CUBLAS_STATUS_ALLOC_FAILED,
                GPU_FUNCTION(e, cublasGetStatusString)(status), (int)status);
}

bool gpu_check_solver(Engine *e, const char *call, cusolverStatus_t status) {
    return status == CUSOLVER_STATUS_SUCCESS ||
           fail(e, call, status == CUSOLVER_STATUS_ALLOC_FAILED, "see cusolverStatus_t",
                (int)status);
}

bool gpu_check_sparse(Engine *e, const char *call, cusparseStatus_t status) {
    return status == CUSPARSE_STATUS_SUCCESS ||
           fail(e, call, status == CUSPARSE_STATUS_ALLOC_FAILED,
                GPU_FUNCTION(e, cusparseGetErrorString)(status), (int)status);
}

bool gpu_check_fft(Engine *e, const char *call, cufftResult status) {
    return status == CUFFT_SUCCESS ||
           fail(e, call, status == CUFFT_ALLOC_FAILED, "see cufftResult", (int)status);
}

bool gpu_check_compiler(Engine *e, const char *call, nvrtcResult status) {
    if (status != NVRTC_SUCCESS)
        engine_fail(e, WISP_UNAVAILABLE, call, "NVRTC failed: see nvrtcResult (status %d)", status);
    return status == NVRTC_SUCCESS;
}

bool gpu_check_driver(Engine *e, const char *call, CUresult status) {
    return status == CUDA_SUCCESS ||
           fail(e, call, status == CUDA_ERROR_OUT_OF_MEMORY, "see CUresult", (int)status);
}

/* It saves the context and not the device's number. A thread may have no context yet, and setting
 * device 0 for it would take hundreds of megabytes on that card. */
bool gpu_enter(Engine *e) {
    gpu_flush(e);
    e->callers_context = NULL;
    e->get_context(&e->callers_context);
    return gpu_check(e, "cudaSetDevice", cudaSetDevice(e->device));
}

/* A CUDA-aware MPI works in the thread's current context, so then the engine's stays current. */
bool gpu_leave(Engine *e, bool result) {
    if (!e->state.communicator || !e->state.communicator->takes_cuda_memory)
        e->set_context(e->callers_context);
    return result;
}

void gpu_drain(Engine *e) {
    if (e->stream)
        GPU_ALWAYS(e, "cudaStreamSynchronize", cudaStreamSynchronize(e->stream));
}
