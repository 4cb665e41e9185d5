/* Fourier transforms by cuFFT. */
#include "engine/cuda/gpu.h"

#if WISP_REAL_BITS == 64
#define COMPLEX(prefix) prefix##Z2Z
#define FROM_REAL(prefix) prefix##D2Z
#define TO_REAL(prefix) prefix##Z2D
#else
#define COMPLEX(prefix) prefix##C2C
#define FROM_REAL(prefix) prefix##R2C
#define TO_REAL(prefix) prefix##C2R
#endif

/* One handle runs a complex transform both ways. A real one takes two, with one work area. */
struct FftPlan {
    cufftHandle handles[2];
    int count;
    Array work;
};

static void release_plan(Engine *e, void *object) {
    struct FftPlan *plan = object;
    gpu_drain(e);
    for (int n = 0; n < plan->count; n++)
        GPU_RELEASE(e, GPU_FUNCTION(e, cufftDestroy), plan->handles[n]);
    array_free(e, &plan->work);
}

/* Returns the bytes of work area that the new handle needs. */
static size_t add_handle(Engine *e, struct FftPlan *plan, const Fft *fft, cufftType type) {
    long long lengths[3]; /* the slowest first, and without the axes that are not used */
    int rank = 0;
    for (int axis = 2; axis >= 0; axis--)
        if (fft->n[axis] > 1 || axis == 0)
            lengths[rank++] = fft->n[axis];
    size_t bytes = 0;
    if (!GPU_LIBRARY_CALL(e, cufftCreate, &plan->handles[plan->count]))
        return 0;
    const cufftHandle handle = plan->handles[plan->count++];
    GPU_LIBRARY_CALL(e, cufftSetAutoAllocation, handle, 0);
    GPU_LIBRARY_CALL(e, cufftMakePlanMany64, handle, rank, lengths, NULL, 1, 0, NULL, 1, 0, type,
                     fft->batch, &bytes);
    GPU_LIBRARY_CALL(e, cufftSetStream, handle, e->stream);
    return bytes;
}

struct FftPlan *fourier_plan(Engine *e, Pool *pool, const Fft *fft) {
    struct FftPlan *plan = pool_host(e, pool, sizeof *plan, release_plan);
    if (!plan)
        return NULL;
    const bool real = fft->kind == FFT_REAL;
    const size_t there = add_handle(e, plan, fft, real ? FROM_REAL(CUFFT_) : COMPLEX(CUFFT_));
    const size_t back = real ? add_handle(e, plan, fft, TO_REAL(CUFFT_)) : 0;
    plan->work = array_new(e, (int64_t)(there > back ? there : back) + 1, 1);
    for (int n = 0; n < plan->count; n++)
        GPU_LIBRARY_CALL(e, cufftSetWorkArea, plan->handles[n], GPU_DATA(plan->work));
    return plan;
}

void fourier_transform(Engine *e, const Fft *fft, Array to, Array from, bool inverse) {
    const cufftHandle *handles = fft->plan->handles;
    if (fft->kind == FFT_COMPLEX)
        GPU_LIBRARY_CALL(e, COMPLEX(cufftExec), handles[0], GPU_DATA(from), GPU_DATA(to),
                         inverse ? CUFFT_INVERSE : CUFFT_FORWARD);
    else if (inverse)
        GPU_LIBRARY_CALL(e, TO_REAL(cufftExec), handles[1], GPU_DATA(from), GPU_DATA(to));
    else
        GPU_LIBRARY_CALL(e, FROM_REAL(cufftExec), handles[0], GPU_DATA(from), GPU_DATA(to));
}
