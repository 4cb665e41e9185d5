#include "engine/vector.h"

#include <limits.h>

#include "engine/binding.h"
#include "engine/vector_kernels.h"

/* A Box has 32-bit indices, so a longer array is processed in pieces. */
enum { PIECE = 1 << 30 };

bool engine_check_elements(Engine *e, const char *call, Array x, Array y, Number alpha) {
    if (x.size != sizeof(Real) && !array_is_complex(x))
        engine_fail(e, WISP_BAD_INPUT, call, "the elements are neither Real nor Complex");
    if (x.size != y.size || (!array_is_complex(x) && cimag(alpha) != 0))
        engine_fail(e, WISP_BAD_INPUT, call, "it mixes real and complex numbers");
    return engine_ok(e);
}

static bool are_alike(Engine *e, const char *call, Array x, Array y, Number alpha) {
    if (x.count != y.count)
        engine_fail(e, WISP_BAD_INPUT, call, "the lengths %lld and %lld differ", (long long)x.count,
                    (long long)y.count);
    return engine_check_elements(e, call, x, y, alpha);
}

static Array as_reals(Array x) {
    return (Array){x.view, x.count * (x.size / (int64_t)sizeof(Real)), sizeof(Real)};
}

typedef void Launch(Engine *e, Box box, const VectorArgs *args);

static void map(Engine *e, Launch *launch, Array y, Array x, VectorArgs args) {
    args.is_complex = array_is_complex(y);
    for (int64_t first = 0; first < y.count; first += PIECE) {
        const int64_t count = y.count - first < PIECE ? y.count - first : PIECE;
        args.x = array_part(e, x, first, count).view;
        args.y = array_part(e, y, first, count).view;
        launch(e, box_of((int)count, 1, 1), &args);
        args.first += (Uint64)count;
    }
}

void array_fill(Engine *e, Array x, Number value) {
    if (are_alike(e, __func__, x, x, value))
        map(e, vector_fill_launch, x, x, (VectorArgs){.alpha = complex_of_number(value)});
}

static bool is_share(Engine *e, const char *call, Distribution d, Array x) {
    if (x.count != d.count)
        engine_fail(e, WISP_BAD_INPUT, call,
                    "the array has %lld elements, and this rank's share is %lld",
                    (long long)x.count, (long long)d.count);
    return engine_ok(e);
}

static void randomize(Engine *e, const char *call, Distribution d, Array x, uint64_t seed,
                      Real offset) {
    const VectorArgs args = {.alpha = {offset, 0},
                             .seed = seed,
                             .first = (Uint64)d.first * (array_is_complex(x) ? 2 : 1)};
    if (are_alike(e, call, x, x, 0) && is_share(e, call, d, x))
        map(e, vector_random_launch, as_reals(x), as_reals(x), args);
}

void array_random(Engine *e, Array x, uint64_t seed) {
    randomize(e, __func__, distribution_local(x.count), x, seed, 0);
}

void distributed_random(Engine *e, Distribution d, Array x, uint64_t seed) {
    randomize(e, __func__, d, x, seed, 0);
}

void distributed_random_centred(Engine *e, Distribution d, Array x, uint64_t seed) {
    randomize(e, __func__, d, x, seed, (Real)0.5);
}

void array_scale(Engine *e, Array x, Number alpha) {
    if (are_alike(e, __func__, x, x, alpha))
        map(e, vector_scale_launch, x, x, (VectorArgs){.alpha = complex_of_number(alpha)});
}

void array_axpy(Engine *e, Array y, Number alpha, Array x) {
    if (are_alike(e, __func__, x, y, alpha))
        map(e, vector_axpy_launch, y, x, (VectorArgs){.alpha = complex_of_number(alpha)});
}

static bool can_reduce(Engine *e, const char *call, Distribution d, Array x, Array y) {
    if (as_reals(x).count > INT_MAX)
        engine_fail(e, WISP_BAD_INPUT, call, "it sums fewer than 2^31 Reals");
    return are_alike(e, call, x, y, 0) && is_share(e, call, d, x);
}

static void dot(Engine *e, const char *call, Distribution d, Scalar result, Array x, Array y) {
    const VectorArgs args = {.x = x.view, .y = y.view, .is_complex = array_is_complex(x)};
    if (can_reduce(e, call, d, x, y))
        DISTRIBUTED_REDUCE(e, d, result, vector_dot, box_of((int)x.count, 1, 1), &args);
}

void array_dot(Engine *e, Scalar result, Array x, Array y) {
    dot(e, __func__, distribution_local(x.count), result, x, y);
}

void distributed_dot(Engine *e, Distribution d, Scalar result, Array x, Array y) {
    dot(e, __func__, d, result, x, y);
}

static void norm(Engine *e, const char *call, Distribution d, Scalar result, Array x) {
    if (!can_reduce(e, call, d, x, x))
        return;
    const VectorArgs args = {.x = x.view, .norm = result};
    DISTRIBUTED_REDUCE(e, d, result, vector_squares, box_of((int)as_reals(x).count, 1, 1), &args);
    LAUNCH(e, vector_root, box_of(1, 1, 1), &args);
}

void array_norm(Engine *e, Scalar result, Array x) {
    norm(e, __func__, distribution_local(x.count), result, x);
}

void distributed_norm(Engine *e, Distribution d, Scalar result, Array x) {
    norm(e, __func__, d, result, x);
}

static void normalize(Engine *e, const char *call, Distribution d, Array to, Array x) {
    if (!are_alike(e, call, to, x, 0))
        return;
    const Scalar length = {engine_workspace(e, SCALAR_BYTES)};
    norm(e, call, d, length, x);
    map(e, vector_divide_launch, as_reals(to), as_reals(x), (VectorArgs){.norm = length});
}

void array_normalize(Engine *e, Array to, Array x) {
    normalize(e, __func__, distribution_local(x.count), to, x);
}

void distributed_normalize(Engine *e, Distribution d, Array to, Array x) {
    normalize(e, __func__, d, to, x);
}

Number scalar_read_number(Engine *e, Scalar scalar) {
    WideComplex z = {0, 0};
    scalar_download(e, &z, scalar, sizeof z);
    return number_of(z.re, z.im);
}
