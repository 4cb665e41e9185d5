/* The kernels of the diagonal operator. */
#include "engine/complex.h"
#include "engine/kernel.h"

typedef struct {
    View d, x, y;
    int is_complex;
} DiagonalArgs;

INLINE Complex diagonal_set(const DiagonalArgs *a, int i) {
    const Complex y = element_times(element_at(a->d, i, a->is_complex),
                                    element_at(a->x, i, a->is_complex), a->is_complex);
    element_set(a->y, i, a->is_complex, y);
    return y;
}

KERNEL_BY(diagonal_times, DiagonalArgs, TAG(is_complex, 2)) {
    diagonal_set(a, at.i);
}

KERNEL_SUM_BY(diagonal_times_dot, DiagonalArgs, TAG(is_complex, 2)) {
    const Complex x = element_at(a->x, at.i, a->is_complex);
    return element_inner(x, diagonal_set(a, at.i), a->is_complex).re;
}
