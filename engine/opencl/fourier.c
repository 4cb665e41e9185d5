/* Fourier transforms by VkFFT. A real transform is taken as a complex one, in the workspace. */
#include "engine/opencl/opencl.h"

#include "engine/opencl/fourier_kernels.h"
#include "engine/opencl/vkfft.h"

struct FftPlan {
    VkPlan *transform; /* NULL for transforms of one value */
};

static void release_plan(Engine *e, void *object) {
    const struct FftPlan *plan = object;
    cl_drain(e);
    vk_plan_destroy(plan->transform);
}

static void check(Engine *e, const char *call, int status) {
    if (status != 0)
        engine_fail(e, WISP_FAILED, call, "VkFFT failed with status %d", status);
}

static int64_t value_count(const Fft *fft) {
    return fft->n[0] * fft_lines(fft);
}

static Array workspace_for(Engine *e, const Fft *fft) {
    const int64_t count = value_count(fft), size = sizeof(Complex);
    return (Array){{engine_workspace(e, count * size)}, count, size};
}

struct FftPlan *fourier_plan(Engine *e, Pool *pool, const Fft *fft) {
    struct FftPlan *plan = pool_host(e, pool, sizeof *plan, release_plan);
    if (fft->kind == FFT_REAL)
        workspace_for(e, fft); /* so that no transform has to allocate */
    if (plan && value_count(fft) > fft->batch && engine_ok(e))
        check(e, __func__,
              vk_plan_create(&plan->transform, e->device.id, e->device.context, fft->n, fft->batch,
                             sizeof(Real) == sizeof(double)));
    return plan;
}

/* The values must be at the start of their allocation. */
static void transform_in_place(Engine *e, const Fft *fft, Array values, bool inverse) {
    cl_mem buffer = cl_buffer_of(e, values).buffer;
    if (fft->plan->transform && engine_ok(e))
        check(e, "fourier_transform", vk_plan_run(fft->plan->transform, e->queue, buffer, inverse));
}

static void transform_complex(Engine *e, const Fft *fft, Array to, Array from, bool inverse) {
    const Array values = cl_buffer_of(e, to).first == 0 ? to : workspace_for(e, fft);
    array_copy(e, values, from);
    transform_in_place(e, fft, values, inverse);
    array_copy(e, to, values);
}

static void transform_real(Engine *e, const Fft *fft, Array to, Array from, bool inverse) {
    const Array values = workspace_for(e, fft);
    const int *n = fft->n, waves = fft_waves(fft, 0);
    FourierArgs args = {
        {n[0], n[1], n[2]}, values.view, from.view, inverse ? waves : n[0], inverse};
    LAUNCH(e, fourier_load, box_of(n[0], n[1], n[2] * fft->batch), &args);
    transform_in_place(e, fft, values, inverse);
    args.part = to.view;
    args.row = inverse ? n[0] : waves;
    args.is_spectrum = !inverse;
    LAUNCH(e, fourier_store, box_of(args.row, n[1], n[2] * fft->batch), &args);
}

void fourier_transform(Engine *e, const Fft *fft, Array to, Array from, bool inverse) {
    (fft->kind == FFT_COMPLEX ? transform_complex : transform_real)(e, fft, to, from, inverse);
}
