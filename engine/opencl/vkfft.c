#include "engine/opencl/vkfft.h"

#include <locale.h>
#include <stdio.h>

/* VkFFT prints when it fails, and sets the whole program's locale while it writes its kernels. It
 * gets the C locale in its own thread instead. */
#undef printf
#define printf(...) ((void)0)
#define setlocale(...) NULL
#define VKFFT_BACKEND 3 /* OpenCL */
#include <vkFFT.h>

struct VkPlan {
    VkFFTApplication application;
    cl_device_id device; /* VkFFT keeps pointers to these */
    cl_context context;
    cl_mem buffer;
    uint64_t bytes;
};

static VkFFTResult initialize(VkPlan *plan, const int n[3], int batch, bool is_double) {
    VkFFTConfiguration c = {.device = &plan->device,
                            .context = &plan->context,
                            .bufferSize = &plan->bytes,
                            .numberBatches = (uint64_t)batch,
                            .doublePrecision = is_double,
                            .useLUT = 1}; /* a device's fast sine has too few digits */
    plan->bytes = (uint64_t)batch * (is_double ? sizeof(cl_double2) : sizeof(cl_float2));
    for (int axis = 0; axis < 3; axis++)
        if (n[axis] > 1)
            plan->bytes *= c.size[c.FFTdim++] = (uint64_t)n[axis];
    return initializeVkFFT(&plan->application, c);
}

int vk_plan_create(VkPlan **plan, cl_device_id device, cl_context context, const int n[3],
                   int batch, bool is_double) {
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        return VKFFT_ERROR_MALLOC_FAILED;
    VkFFTResult status = VKFFT_ERROR_MALLOC_FAILED;
    const locale_t callers = uselocale(plain);
    if ((*plan = malloc(sizeof **plan))) {
        **plan = (VkPlan){.device = device, .context = context};
        status = initialize(*plan, n, batch, is_double);
    }
    uselocale(callers);
    freelocale(plain);
    return (int)status;
}

void vk_plan_destroy(VkPlan *plan) {
    if (plan)
        deleteVkFFT(&plan->application);
    free(plan);
}

int vk_plan_run(VkPlan *plan, cl_command_queue queue, cl_mem buffer, bool inverse) {
    plan->buffer = buffer;
    VkFFTLaunchParams launch = {.commandQueue = &queue, .buffer = &plan->buffer};
    return (int)VkFFTAppend(&plan->application, inverse ? 1 : -1, &launch);
}

int vk_version(void) {
    return VkFFTGetVersion();
}
