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
        args.first = (Uint64)first;
        launch(e, box_of((int)count, 1, 1), &args);
    }
}

void array_fill(Engine *e, Array x, Number value) {
    if (are_alike(e, __func__, x, x, value))
        map(e, vector_fill_launch, x, x, (VectorArgs){.alpha = complex_of_number(value)});
}

void array_random(Engine *e, Array x, uint64_t seed) {
    if (are_alike(e, __func__, x, x, 0))
        map(e, vector_random_launch, as_reals(x), as_reals(x), (VectorArgs){.seed = seed});
}

void array_scale(Engine *e, Array x, Number alpha) {
    if (are_alike(e, __func__, x, x, alpha))
        map(e, vector_scale_launch, x, x, (VectorArgs){.alpha = complex_of_number(alpha)});
}

void array_axpy(Engine *e, Array y, Number alpha, Array x) {
    if (are_alike(e, __func__, x, y, alpha))
        map(e, vector_axpy_launch, y, x, (VectorArgs){.alpha = complex_of_number(alpha)});
}

static bool can_reduce(Engine *e, const char *call, Array x, Array y) {
    if (as_reals(x).count > INT_MAX)
        engine_fail(e, WISP_BAD_INPUT, call, "it sums fewer than 2^31 Reals");
    return are_alike(e, call, x, y, 0);
}

void array_dot(Engine *e, Scalar result, Array x, Array y) {
    const VectorArgs args = {.x = x.view, .y = y.view, .is_complex = array_is_complex(x)};
    if (can_reduce(e, __func__, x, y))
        REDUCE(e, result, vector_dot, box_of((int)x.count, 1, 1), &args);
}

void array_norm(Engine *e, Scalar result, Array x) {
    if (!can_reduce(e, __func__, x, x))
        return;
    const VectorArgs args = {.x = x.view, .norm = result};
    REDUCE(e, result, vector_squares, box_of((int)as_reals(x).count, 1, 1), &args);
    LAUNCH(e, vector_root, box_of(1, 1, 1), &args);
}

void array_normalize(Engine *e, Array to, Array x) {
    if (!are_alike(e, __func__, to, x, 0))
        return;
    const Scalar norm = {engine_workspace(e, SCALAR_BYTES)};
    array_norm(e, norm, x);
    map(e, vector_divide_launch, as_reals(to), as_reals(x), (VectorArgs){.norm = norm});
}

Number scalar_read_number(Engine *e, Scalar scalar) {
    WideComplex z = {0, 0};
    scalar_download(e, &z, scalar, sizeof z);
    return number_of(z.re, z.im);
}
