/* Opening and describing the OpenCL engine. */
#include <omp.h>
#include <stdlib.h>

#include "base/system.h"
#include "engine/opencl/opencl.h"
#include "engine/opencl/vkfft.h"

/* Work is asynchronous, so the call that reports an error may not be the one that caused it. */
bool cl_check(Engine *e, const char *call, int status) {
    if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY)
        engine_fail(e, WISP_BAD_INPUT, call, "the %s is out of memory",
                    status == CL_OUT_OF_HOST_MEMORY ? "host" : "device");
    else if (status != CL_SUCCESS)
        engine_fail(e, WISP_FAILED, call,
                    "the device failed at or before this call (OpenCL status %d)", status);
    return status == CL_SUCCESS;
}

void cl_drain(Engine *e) {
    if (e->queue)
        cl_check(e, "clFinish", clFinish(e->queue));
}

static bool create_resources(Engine *e) {
    e->state.has_latency = e->state.takes_fft_batches = true;
    e->state.largest_bytes = e->device.largest_bytes;
    const cl_queue_properties timed[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0};
    cl_int status = CL_SUCCESS;
    e->queue = clCreateCommandQueueWithProperties(e->device.context, e->device.id, timed, &status);
    if (cl_check(e, "clCreateCommandQueueWithProperties", status))
        e->partials = storage_allocate(e, (int64_t)CL_MAX_PARTIALS * SCALAR_BYTES);
    if (!e->partials)
        cl_check(e, "clSVMAlloc", CL_MEM_OBJECT_ALLOCATION_FAILURE);
    return engine_ok(e);
}

Engine *engine_create(int device, int threads, WispError *error) {
    Engine *e = error_calloc(error, 1, sizeof *e);
    if (!e)
        return NULL;
    e->threads = threads > 0 ? threads : omp_get_max_threads();
    if (cl_device_open(&e->device, device, error) && create_resources(e))
        return e;
    if (!engine_ok(e)) /* a failure at start-up means unavailable */
        error_set(error, WISP_UNAVAILABLE, "%s", engine_error(e)->message);
    engine_destroy(e);
    return NULL;
}

void engine_destroy(Engine *e) {
    if (!e)
        return;
    cl_drain(e);
    cl_release_marks(e);
    cl_release_entries(e);
    array_free(e, &e->state.workspace);
    if (e->partials)
        storage_release(e, e->partials);
    if (e->queue)
        clReleaseCommandQueue(e->queue);
    free(e->allocations);
    free(e->addresses);
    free(e);
}

/* OpenCL does not say what other programs hold. */
int64_t engine_free_bytes(Engine *e) {
    const int64_t left = e->device.memory_bytes - e->state.usage.bytes;
    const int64_t in_host = e->device.shares_host_memory ? host_free_bytes() : left;
    return left < in_host ? left : in_host;
}

void engine_describe(Engine *e, WispEngineInfo *info) {
    *info = (WispEngineInfo){.name = "opencl",
                             .is_gpu = e->device.is_gpu,
                             .precision = REAL_PRECISION,
                             .free_bytes = engine_free_bytes(e)};
    text_format(info->device, sizeof info->device, "%s", e->device.name);
    text_format(
        info->libraries, sizeof info->libraries,
        "driver %.*s; CLBlast; VkFFT %d.%d.%d; dense factorisations by LAPACKE on the host%s",
        (int)strcspn(e->device.driver, "\n"), e->device.driver, vk_version() / 10000,
        vk_version() / 100 % 100, vk_version() % 100,
        sizeof(Wide) < sizeof(double) ? "; sums in f32" : "");
}

void engine_synchronize(Engine *e) {
    CL_CALL(e, clFinish, e->queue);
}
