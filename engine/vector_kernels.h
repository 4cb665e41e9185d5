/* The kernels of the vector operations. */
#include "engine/complex.h"
#include "engine/kernel.h"
#include "engine/random.h"

typedef struct {
    View x, y;
    Complex alpha;
    Scalar norm;
    Uint64 seed, first;
    int is_complex;
} VectorArgs;

KERNEL_BY(vector_fill, VectorArgs, TAG(is_complex, 2)) {
    element_set(a->y, at.i, a->is_complex, a->alpha);
}

KERNEL(vector_random, VectorArgs) {
    AT(a->y, at.i) = random_uniform(a->seed, a->first + (Uint64)at.i) - a->alpha.re;
}

INLINE Complex vector_scaled(const VectorArgs *a, int i) {
    return element_times(a->alpha, element_at(a->x, i, a->is_complex), a->is_complex);
}

KERNEL_BY(vector_scale, VectorArgs, TAG(is_complex, 2)) {
    element_set(a->y, at.i, a->is_complex, vector_scaled(a, at.i));
}

KERNEL_BY(vector_axpy, VectorArgs, TAG(is_complex, 2)) {
    const Complex y = element_at(a->y, at.i, a->is_complex);
    element_set(a->y, at.i, a->is_complex, complex_add(y, vector_scaled(a, at.i)));
}

KERNEL_REDUCE(vector_dot, VectorArgs, WideComplex, wide_complex(0, 0), wide_complex_add,
              TAG(is_complex, 2)) {
    return element_inner(element_at(a->x, at.i, a->is_complex),
                         element_at(a->y, at.i, a->is_complex), a->is_complex);
}

/* The sum of squares at three scales, of which one is sure to be in range. After Blue, ACM TOMS 4
 * (1978). A double holds the square of any f32, so there the plain sum is enough. */
typedef struct {
    Wide plain, shrunk, grown;
} Squares;

INLINE Squares squares_of(Wide plain, Wide shrunk, Wide grown) {
    const Squares squares = {plain, shrunk, grown};
    return squares;
}

INLINE Squares squares_add(Squares x, Squares y) {
    return squares_of(x.plain + y.plain, x.shrunk + y.shrunk, x.grown + y.grown);
}

KERNEL_REDUCE(vector_squares, VectorArgs, Squares, squares_of(0, 0, 0), squares_add, NO_TAG) {
    const Wide x = (Wide)AT(a->x, at.i);
    if (sizeof(Real) < sizeof(Wide))
        return squares_of(x * x, 0, 0);
    const Wide shrunk = x / WIDE_LARGE, grown = x * WIDE_LARGE;
    return squares_of(x * x, shrunk * shrunk, grown * grown);
}

/* Launched on one point. It replaces the Squares in `norm` by the norm. */
KERNEL(vector_root, VectorArgs) {
    const Squares s = SCALAR_AS(Squares, a->norm);
    Wide norm = (Wide)sqrt(s.plain);
    if (sizeof(Real) == sizeof(Wide) && s.plain > WIDE_LARGE)
        norm = (Wide)sqrt(s.shrunk) * WIDE_LARGE;
    if (sizeof(Real) == sizeof(Wide) && s.plain < 1 / WIDE_LARGE)
        norm = (Wide)sqrt(s.grown) / WIDE_LARGE;
    SCALAR(a->norm) = norm;
}

KERNEL(vector_divide, VectorArgs) {
    const Wide norm = SCALAR(a->norm);
    AT(a->y, at.i) = wide_ratio((Wide)AT(a->x, at.i), norm == 0 ? (Wide)1 : norm);
}
