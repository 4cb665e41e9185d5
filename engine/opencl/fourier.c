/* Fourier transforms by clFFT, which is used only for batches of contiguous complex 1D transforms.
 *
 * Before the pass along each axis, a kernel copies the values into contiguous lines. An inverse
 * transform is the conjugate of the forward transform of the conjugate. A length that clFFT does
 * not support becomes a convolution (Bluestein, IEEE Trans. Audio Electroacoust. 18, 1970): with
 * the chirp w_k = exp(−iπk²/n), X_k = w_k Σ_j (x_j w_j) w̄_(k−j). */
#include "engine/opencl/opencl.h"

#include <clFFT.h>
#include <pthread.h>
#include <stdlib.h>

#include "engine/opencl/fourier_kernels.h"

typedef struct {
    int axis;
    int extent[3]; /* of the values, along x, y and z */
    int padded;    /* the length of a line, with its zeros */
    clfftPlanHandle handle;
    Array lines;
    Array chirp, response; /* w, and the spectrum of w̄, for a convolution */
} Pass;

struct FftPlan {
    Pass passes[3];
    int count;
};

static void stop_library(void) {
    clfftTeardown();
}

/* Unless it is stopped before its own destructors run, clFFT prints a warning. */
static void start_library(void) {
    clfftSetupData setup = {clfftVersionMajor, clfftVersionMinor, clfftVersionPatch, 0};
    if (clfftSetup(&setup) == CLFFT_SUCCESS)
        (void)atexit(stop_library);
}

ShortText cl_fft_name(void) {
    cl_uint major = 0, minor = 0, patch = 0;
    ShortText name;
    clfftGetVersion(&major, &minor, &patch);
    text_format(name.text, sizeof name.text, "clFFT %u.%u.%u", major, minor, patch);
    return name;
}

static int64_t padded_length(int n) {
    int rest = n;
    for (int factor = 2; factor <= 7; factor++)
        while (rest % factor == 0)
            rest /= factor;
    int64_t padded = 1;
    while (padded < 2 * (int64_t)n - 1)
        padded *= 2;
    return rest == 1 ? n : padded;
}

static int line_count(const Pass *p) {
    return p->extent[(p->axis + 1) % 3] * p->extent[(p->axis + 2) % 3];
}

static void transform_lines(Engine *e, const Pass *p, clfftDirection direction) {
    cl_mem buffer = cl_buffer_of(e, p->lines).buffer;
    CL_CALL(e, clfftEnqueueTransform, p->handle, direction, 1, &e->queue, 0, NULL, NULL, &buffer,
            NULL, NULL);
}

static void plan_lines(Engine *e, Pass *p) {
    const size_t length = (size_t)p->padded;
    CL_CALL(e, clfftCreateDefaultPlan, &p->handle, e->device.context, CLFFT_1D, &length);
    CL_CALL(e, clfftSetPlanPrecision, p->handle,
            WISP_REAL_BITS == 64 ? CLFFT_DOUBLE : CLFFT_SINGLE);
    CL_CALL(e, clfftSetPlanBatchSize, p->handle, (size_t)line_count(p));
    CL_CALL(e, clfftSetPlanDistance, p->handle, length, length);
    CL_CALL(e, clfftBakePlan, p->handle, 1, &e->queue, NULL, NULL);
}

static void plan_convolution(Engine *e, Pool *pool, Pass *p) {
    const int64_t n = p->extent[p->axis];
    Pool scratch = {0};
    Complex *w = pool_host(e, &scratch, (n + p->padded) * (int64_t)sizeof *w, NULL);
    for (int64_t k = 0; w && k < n; k++) {
        const double angle = M_PI * (double)(k * k % (2 * n)) / (double)n;
        w[k] = complex_of((Real)cos(angle), (Real)-sin(angle));
        w[n + k] = w[n + (p->padded - k) % p->padded] = complex_of(w[k].re, -w[k].im);
    }
    const Array first_line = array_part(e, p->lines, 0, p->padded);
    p->chirp = pool_upload(e, pool, w, n, sizeof *w);
    p->response = pool_keep(e, pool, array_new(e, p->padded, sizeof *w));
    array_clear(e, p->lines);
    array_upload(e, first_line, w ? w + n : NULL);
    transform_lines(e, p, CLFFT_FORWARD);
    array_copy(e, p->response, first_line);
    pool_free(e, &scratch);
}

static void release_plan(Engine *e, void *object) {
    struct FftPlan *plan = object;
    cl_drain(e);
    for (int n = 0; n < plan->count; n++)
        if (plan->passes[n].handle)
            clfftDestroyPlan(&plan->passes[n].handle);
}

/* Returns the most values that the lines of a pass hold. */
static int64_t list_passes(Engine *e, struct FftPlan *plan, const Fft *fft) {
    int64_t most = 0;
    for (int axis = 0; axis < 3; axis++) {
        const int64_t padded = padded_length(fft->n[axis]);
        if (padded == 1 ||
            !ENGINE_REQUIRE(e, padded <= 1 << 24, "clFFT has no transform of %d values in a line",
                            fft->n[axis]))
            continue;
        Pass *p = &plan->passes[plan->count++];
        *p = (Pass){.axis = axis,
                    .extent = {axis == 0 ? fft->n[0] : fft_waves(fft, 0), fft->n[1], fft->n[2]},
                    .padded = (int)padded};
        most = padded * line_count(p) > most ? padded * line_count(p) : most;
    }
    return most;
}

/* The passes alternate between two arrays of lines. */
struct FftPlan *fourier_plan(Engine *e, Pool *pool, const Fft *fft) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_library);
    struct FftPlan *plan = pool_host(e, pool, sizeof *plan, release_plan);
    const int64_t most = plan ? list_passes(e, plan, fft) : 0;
    for (int n = 0; plan && n < plan->count; n++) {
        Pass *p = &plan->passes[n];
        p->lines = n == 2 ? plan->passes[0].lines
                          : pool_keep(e, pool, array_new(e, most, sizeof(Complex)));
        plan_lines(e, p);
        if (p->padded != p->extent[p->axis])
            plan_convolution(e, pool, p);
    }
    return plan;
}

/* The values of a pass, as a launch along `axis` sees them. */
static LineLayout layout_of(const Pass *p, int axis, Real im_sign) {
    const int first = (p->axis - axis + 3) % 3;
    LineLayout layout = {.values = p->lines.view,
                         .chirp = p->chirp.view,
                         .chirp_axis = first,
                         .is_complex = array_is_complex(p->lines),
                         .im_sign = im_sign};
    layout.steps[first] = 1;
    layout.steps[(first + 1) % 3] = p->padded;
    layout.steps[(first + 2) % 3] = (Int64)p->padded * p->extent[(p->axis + 1) % 3];
    return layout;
}

static void move(Engine *e, const Pass *to, Real to_sign, const Pass *from, Real from_sign) {
    const int axis = to->axis;
    const LineMoveArgs args = {layout_of(to, axis, to_sign), layout_of(from, axis, from_sign),
                               to->extent[axis], from->extent[axis]};
    LAUNCH(e, fourier_move,
           box_of(to->padded, to->extent[(axis + 1) % 3], to->extent[(axis + 2) % 3]), &args);
}

static void run_pass(Engine *e, const Pass *p) {
    transform_lines(e, p, CLFFT_FORWARD);
    if (p->response.count == 0)
        return;
    const LineFilterArgs args = {p->lines.view, p->response.view, p->padded};
    LAUNCH(e, fourier_filter, box_of(p->padded, line_count(p), 1), &args);
    transform_lines(e, p, CLFFT_BACKWARD); /* which divides by the length */
}

/* The caller's array, as the lines of a pass along x. */
static Pass as_pass(const Fft *fft, Array array, bool is_spectrum) {
    const int length = is_spectrum ? fft_waves(fft, 0) : fft->n[0];
    return (Pass){.extent = {length, fft->n[1], fft->n[2]}, .padded = length, .lines = array};
}

/* The inverse does the x axis last, where each line of real values has a Hermitian-symmetric
 * spectrum. */
void fourier_transform(Engine *e, const Fft *fft, Array to, Array from, bool inverse) {
    const struct FftPlan *plan = fft->plan;
    const Pass first = as_pass(fft, from, inverse), last = as_pass(fft, to, !inverse);
    const Real sign = inverse ? -1 : 1;
    const Pass *before = &first;
    for (int n = 0; n < plan->count; n++) {
        const Pass *p = &plan->passes[inverse ? plan->count - 1 - n : n];
        move(e, p, 1, before, n == 0 ? sign : 1);
        run_pass(e, p);
        before = p;
    }
    move(e, &last, plan->count > 0 ? sign : 1, before, 1);
}
