/* Fourier transforms by VkFFT. A real transform is taken as a complex one, in an array of the
 * plan's own. */
#include "engine/opencl/opencl.h"

#include "engine/opencl/fourier_kernels.h"
#include "engine/opencl/vkfft.h"

struct FftPlan {
    VkPlan *transform; /* NULL for a single value */
    Array values;      /* of a real transform */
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

struct FftPlan *fourier_plan(Engine *e, Pool *pool, const Fft *fft) {
    const int64_t count = (int64_t)fft->n[0] * fft->n[1] * fft->n[2];
    struct FftPlan *plan = pool_host(e, pool, sizeof *plan, release_plan);
    if (plan && fft->kind == FFT_REAL)
        plan->values = pool_keep(e, pool, array_new(e, count, sizeof(Complex)));
    if (plan && count > 1 && engine_ok(e))
        check(e, __func__,
              vk_plan_create(&plan->transform, e->device.id, e->device.context, fft->n,
                             sizeof(Real) == sizeof(double)));
    return plan;
}

static void transform_in_place(Engine *e, const struct FftPlan *plan, Array values, bool inverse) {
    const ClBufferOffset place = cl_buffer_of(e, values);
    if (plan->transform && engine_ok(e))
        check(e, "fourier_transform",
              vk_plan_run(plan->transform, e->queue, place.buffer, place.first * sizeof(Complex),
                          inverse));
}

void fourier_transform(Engine *e, const Fft *fft, Array to, Array from, bool inverse) {
    const struct FftPlan *plan = fft->plan;
    if (fft->kind == FFT_COMPLEX) {
        array_copy(e, to, from);
        transform_in_place(e, plan, to, inverse);
        return;
    }
    const int *n = fft->n, waves = fft_waves(fft, 0);
    FourierArgs args = {
        {n[0], n[1], n[2]}, plan->values.view, from.view, inverse ? waves : n[0], inverse};
    LAUNCH(e, fourier_load, box_of(n[0], n[1], n[2]), &args);
    transform_in_place(e, plan, plan->values, inverse);
    args.part = to.view;
    args.row = inverse ? n[0] : waves;
    args.is_spectrum = !inverse;
    LAUNCH(e, fourier_store, box_of(args.row, n[1], n[2]), &args);
}
