/* Counting calls and making them fail; the devices. */
#include <cuda.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "tests/engine/cudasim/sim.h"

CudasimCounts sim::counts;
int sim::current_device;
cudaError_t sim::last_error;

static const char *current_call = "", *failed_call = "";
static long failing_call;

enum { DEVICES = 2 };

struct CUctx_st {
    int device;
};

static CUctx_st contexts[DEVICES] = {{0}, {1}};
static CUcontext current_context;

CudasimCounts cudasim_counts(void) {
    return sim::counts;
}

void cudasim_fail_call(long calls) {
    failing_call = calls;
    failed_call = "";
}

const char *cudasim_failed_call(void) {
    return failed_call;
}

void sim::refuse(const char *rule) {
    fprintf(stderr, "cudasim: %s: %s\n", current_call, rule);
    abort();
}

static int status_of(const char *call, int usual_failure) {
    if (++sim::counts.calls == failing_call) {
        failed_call = call;
        return usual_failure;
    }
    static const char *const failing = getenv("CUDASIM_FAIL");
    const size_t length = strlen(call);
    const bool named = failing && strncmp(failing, call, length) == 0 && failing[length] == ':';
    return named ? atoi(failing + length + 1) : 0;
}

int sim::enter(const char *call, int usual_failure) {
    current_call = call;
    const int status = status_of(call, usual_failure);
    if (status && strncmp(call, "cuda", 4) == 0)
        last_error = static_cast<cudaError_t>(status);
    return status;
}

long sim::setting(const char *variable, long usual) {
    const char *text = getenv(variable);
    return text ? atol(text) : usual;
}

const char *cudaGetErrorString(cudaError_t) {
    return "a simulated failure";
}

cudaError_t cudaGetLastError() {
    return std::exchange(sim::last_error, cudaSuccess);
}

cudaError_t cudaDriverGetVersion(int *version) {
    RUNTIME_CALL;
    *version = static_cast<int>(sim::setting("CUDASIM_DRIVER", CUDART_VERSION));
    return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int *count) {
    RUNTIME_CALL;
    if (sim::setting("CUDASIM_DRIVER", CUDART_VERSION) / 1000 < CUDART_VERSION / 1000)
        return cudaErrorInsufficientDriver;
    *count = DEVICES;
    return cudaSuccess;
}

cudaError_t cudaSetDevice(int device) {
    REQUIRE(device >= 0 && device < DEVICES, "there is no such device");
    cuCtxSetCurrent(&contexts[device]);
    RUNTIME_CALL;
    return cudaSuccess;
}

/* A thread starts with no context, and so on device 0. */
CUresult cuCtxGetCurrent(CUcontext *context) {
    *context = current_context;
    return CUDA_SUCCESS;
}

CUresult cuCtxSetCurrent(CUcontext context) {
    current_context = context;
    sim::current_device = context ? context->device : 0;
    return CUDA_SUCCESS;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp *card, int device) {
    RUNTIME_CALL;
    *card = {};
    snprintf(card->name, sizeof card->name, "simulated card %d", device);
    card->major = 9;
    card->concurrentManagedAccess = static_cast<int>(sim::setting("CUDASIM_PAGING", 1));
    return cudaSuccess;
}
