/* The kernel that copies, transposes and conjugates a matrix. */
#include "engine/complex.h"
#include "engine/kernel.h"

typedef struct {
    View to, from;
    Int64 to_stride, down,
        /* The stride of `to`, and the steps in `from` for one row and one column of `to`. */
        across;
    Real im_sign;
    int is_complex;
} MatrixCopyArgs;

KERNEL_BY(matrix_move, MatrixCopyArgs, TAG(is_complex, 2)) {
    const Complex z = element_at(a->from, at.i * a->down + at.j * a->across, a->is_complex);
    element_set(a->to, at.i + at.j * a->to_stride, a->is_complex,
                complex_of(z.re, a->im_sign * z.im));
}
