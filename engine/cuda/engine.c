/* Opening and describing the CUDA engine. */
#include <stdlib.h>

#include "base/system.h"
#include "base/text.h"
#include "engine/cuda/gpu.h"

const void *KERNEL_SYMBOL(vector_root)(int tag); /* any kernel would do */

static bool explain_no_devices(cudaError_t status, WispError *error) {
    int driver = 0;
    cudaDriverGetVersion(&driver);
    if (status == cudaSuccess || status == cudaErrorNoDevice)
        return error_set(error, WISP_UNAVAILABLE, "the NVIDIA driver sees no device%s",
                         getenv("CUDA_VISIBLE_DEVICES") ? "; check CUDA_VISIBLE_DEVICES" : "");
    if (status == cudaErrorStubLibrary)
        return error_set(error, WISP_UNAVAILABLE,
                         "libcuda.so.1 is the toolkit's stub, and no NVIDIA driver");
    if (status == cudaErrorInsufficientDriver && driver == 0)
        return error_set(error, WISP_UNAVAILABLE, "no NVIDIA driver was found (libcuda.so.1)");
    if (status == cudaErrorInsufficientDriver)
        return error_set(error, WISP_UNAVAILABLE,
                         "the NVIDIA driver is too old: it runs CUDA %d.%d, and wisp needs CUDA %d",
                         driver / 1000, driver % 1000 / 10, CUDART_VERSION / 1000);
    return error_set(error, WISP_UNAVAILABLE, "CUDA does not start: %s",
                     cudaGetErrorString(status));
}

int engine_device_count(WispError *error) {
    int count = 0;
    const cudaError_t status = cudaGetDeviceCount(&count);
    if (status == cudaSuccess && count > 0)
        return count;
    explain_no_devices(status, error);
    return 0;
}

static bool identify(Engine *e) {
    struct cudaDeviceProp card = {0};
    if (!GPU_CALL(e, cudaGetDeviceProperties, &card, e->device))
        return false;
    text_format(e->name, sizeof e->name, "%s, sm_%d%d", card.name, card.major, card.minor);
    e->architecture = 10 * card.major + card.minor;
    struct cudaFuncAttributes attributes;
    gpu_enter(e);
    const cudaError_t status = cudaFuncGetAttributes(&attributes, KERNEL_SYMBOL(vector_root)(0));
    gpu_leave(e, true);
    if (status == cudaErrorNoKernelImageForDevice || status == cudaErrorInvalidDeviceFunction ||
        status == cudaErrorUnsupportedPtxVersion)
        engine_fail(e, WISP_UNAVAILABLE, e->name,
                    "this build has no code that the card and its driver can run; rebuild with "
                    "-DCMAKE_CUDA_ARCHITECTURES=%d%s",
                    e->architecture, e->architecture < 75 ? " and CUDA 12" : "");
    e->state.offers_unified_memory = card.concurrentManagedAccess;
    return gpu_check(e, "cudaFuncGetAttributes", status) && engine_ok(e);
}

static bool create_resources(Engine *e) {
    GPU_CALL(e, cudaStreamCreateWithFlags, &e->stream, cudaStreamNonBlocking);
    e->state.stream = e->stream;
    GPU_CALL(e, cudaMalloc, (void **)&e->partials, (size_t)GPU_MAX_PARTIALS * SCALAR_BYTES);
    GPU_CALL(e, cudaMalloc, (void **)&e->arrivals, sizeof(unsigned));
    GPU_CALL(e, cudaMemsetAsync, e->arrivals, 0, sizeof(unsigned), e->stream);
    GPU_CALL(e, cudaMalloc, (void **)&e->info, sizeof(int));
    for (int n = 0; n < COUNT_OF(e->stages); n++) {
        GPU_CALL(e, cudaHostAlloc, &e->stages[n].memory, GPU_STAGE_BYTES, cudaHostAllocDefault);
        GPU_CALL(e, cudaEventCreateWithFlags, &e->stages[n].used, cudaEventDisableTiming);
    }
    for (int n = 0; n < GPU_MARKS; n++)
        GPU_CALL(e, cudaEventCreateWithFlags, &e->marks[n].event, cudaEventDefault);
    return engine_ok(e);
}

Engine *engine_create(int device, int threads, WispError *error) {
    (void)threads;
    const int count = engine_device_count(error);
    if (device < 0 || device >= count) {
        error_set(error, WISP_UNAVAILABLE, "there is no device %d; the last is device %d", device,
                  count - 1);
        return NULL;
    }
    Engine *e = error_calloc(error, 1, sizeof *e);
    if (!e)
        return NULL;
    e->device = device;
    e->state.has_latency = e->state.takes_fft_batches = true;
    e->state.memory_kind = MEMORY_CUDA;
    e->get_context = GPU_FUNCTION(e, cuCtxGetCurrent);
    e->set_context = GPU_FUNCTION(e, cuCtxSetCurrent);
    if (identify(e) && create_resources(e))
        return e;
    if (e->state.error.status == WISP_FAILED) /* a failure at start-up means unavailable */
        e->state.error.status = WISP_UNAVAILABLE;
    error_pass(error, engine_error(e));
    engine_destroy(e);
    return NULL;
}

#define RELEASE(function, object) ((object) ? GPU_RELEASE(e, function, object) : (void)0)

void engine_destroy(Engine *e) {
    if (!e)
        return;
    gpu_drain(e);
    array_free(e, &e->state.workspace);
    RELEASE(GPU_FUNCTION(e, cusparseDestroy), e->sparse);
    RELEASE(GPU_FUNCTION(e, cusolverDnDestroyParams), e->solver_params);
    RELEASE(GPU_FUNCTION(e, cusolverDnDestroy), e->solver);
    RELEASE(GPU_FUNCTION(e, cublasDestroy), e->blas);
    for (int n = 0; n < GPU_MARKS; n++)
        RELEASE(cudaEventDestroy, e->marks[n].event);
    for (int n = 0; n < COUNT_OF(e->stages); n++) {
        RELEASE(cudaEventDestroy, e->stages[n].used);
        RELEASE(cudaFreeHost, e->stages[n].memory);
    }
    RELEASE(cudaFree, e->info);
    RELEASE(cudaFree, e->arrivals);
    RELEASE(cudaFree, e->partials);
    RELEASE(cudaStreamDestroy, e->stream);
    free(e->host_workspace);
    free(e);
}

int64_t engine_free_bytes(Engine *e) {
    size_t free_bytes = 0, total = 0;
    GPU_CALL(e, cudaMemGetInfo, &free_bytes, &total);
    return (int64_t)free_bytes + (e->state.has_unified_memory ? host_free_bytes() : 0);
}

void engine_describe(Engine *e, WispEngineInfo *info) {
    *info = (WispEngineInfo){.name = "cuda",
                             .is_gpu = true,
                             .precision = REAL_PRECISION,
                             .free_bytes = engine_free_bytes(e)};
    int driver = 0;
    GPU_CALL(e, cudaDriverGetVersion, &driver);
    text_format(info->device, sizeof info->device, "%s", e->name);
    text_format(info->libraries, sizeof info->libraries,
                "CUDA %d.%d on a driver for %d.%d; cuBLAS, cuSOLVER, cuSPARSE and cuFFT as needed",
                CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10, driver / 1000,
                driver % 1000 / 10);
}

void engine_synchronize(Engine *e) {
    GPU_CALL(e, cudaStreamSynchronize, e->stream);
}
