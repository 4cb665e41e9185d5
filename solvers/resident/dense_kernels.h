/* The kernels of dense.c. */
#include "engine/axis.h"
#include "engine/complex.h"

typedef struct {
    MatrixView A;
    View factors; /* one for each row if `axis` is 1, and else for each column */
    Complex shift;
    int axis, is_complex;
} DenseArgs;

INLINE Int64 dense_index(const DenseArgs *a, Point at) {
    return at.i + at.j * a->A.stride;
}

/* Of |Re z| + |Im z|, which stands in for the modulus. */
typedef struct {
    Wide peak, sum;
} Moduli;

INLINE Moduli moduli_of(Wide peak, Wide sum) {
    const Moduli moduli = {peak, sum};
    return moduli;
}

INLINE Moduli moduli_join(Moduli x, Moduli y) {
    return moduli_of(wide_max(x.peak, y.peak), x.sum + y.sum);
}

KERNEL_REDUCE_ALONG(dense_moduli, DenseArgs, Moduli, moduli_of(0, 0), moduli_join, NO_TAG) {
    const Complex z = element_at(a->A.view, dense_index(a, at), a->is_complex);
    const Wide size = (Wide)real_abs(z.re) + (Wide)real_abs(z.im);
    return moduli_of(size, size);
}

KERNEL_BRANCHING(dense_scale, DenseArgs, NO_TAG) {
    const Complex z = element_at(a->A.view, dense_index(a, at), a->is_complex);
    const Real factor = AT(a->factors, a->axis ? at.i : at.j);
    element_set(a->A.view, dense_index(a, at), a->is_complex,
                complex_of(factor * z.re, factor * z.im));
}

/* Launched along the diagonal. */
KERNEL_BRANCHING(dense_shift, DenseArgs, NO_TAG) {
    const Int64 n = dense_index(a, point_of(at.i, at.i, 0));
    element_set(a->A.view, n, a->is_complex,
                complex_minus(element_at(a->A.view, n, a->is_complex), a->shift));
}
