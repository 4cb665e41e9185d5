/* The kernels of the vector operations. */
#include "engine/complex.h"
#include "engine/kernel.h"
#include "engine/norm.h"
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

KERNEL_REDUCE(vector_squares, VectorArgs, Squares, squares_of(0, 0, 0), squares_add, NO_TAG) {
    return squares_term(AT(a->x, at.i));
}

/* Launched on one point. It replaces the Squares in `norm` by the norm. */
KERNEL(vector_root, VectorArgs) {
    const Squares squares = SCALAR_AS(Squares, a->norm);
    SCALAR(a->norm) = squares_root(squares);
}

KERNEL(vector_divide, VectorArgs) {
    const Wide norm = SCALAR(a->norm);
    AT(a->y, at.i) = wide_ratio((Wide)AT(a->x, at.i), norm == 0 ? (Wide)1 : norm);
}
