/* The kernels that rearrange data between FFT passes, and that apply Bluestein's filter. */
#include "engine/complex.h"
#include "engine/kernel.h"

/* The source or destination of a copy between layouts. Steps are in elements, along the launch's
 * axes. */
typedef struct {
    View values;
    Int64 steps[3];
    View chirp; /* if there is one, it multiplies the values along the launch's `chirp_axis` */
    int chirp_axis;
    int is_complex;
    Real im_sign;
} LineLayout;

/* Each row of the launch writes one line. The first `stored` of its `length` values are read, and
 * the rest follow by Hermitian symmetry. The line is then padded with zeros. */
typedef struct {
    LineLayout to, from;
    int length, stored;
} LineMoveArgs;

INLINE Int64 layout_index(const LineLayout *layout, Point at) {
    return at.i * layout->steps[0] + at.j * layout->steps[1] + at.k * layout->steps[2];
}

INLINE Complex layout_chirped(const LineLayout *layout, Point at, Complex z) {
    if (!layout->chirp.address)
        return z;
    return complex_times(z, AT_AS(Complex, layout->chirp, point_along(at, layout->chirp_axis)));
}

KERNEL(fourier_move, LineMoveArgs) {
    Complex z = {0, 0};
    if (at.i < a->length) {
        const int mirrors = at.i >= a->stored;
        const Point source = point_of(mirrors ? a->length - at.i : at.i, at.j, at.k);
        z = element_at(a->from.values, layout_index(&a->from, source), a->from.is_complex);
        z = layout_chirped(&a->from, source, z);
        z.im *= mirrors ? -a->from.im_sign : a->from.im_sign;
        z = layout_chirped(&a->to, at, z);
        z.im *= a->to.im_sign;
    }
    element_set(a->to.values, layout_index(&a->to, at), a->to.is_complex, z);
}

typedef struct {
    View lines, response;
    Int64 length;
} LineFilterArgs;

KERNEL(fourier_filter, LineFilterArgs) {
    const Int64 n = at.i + at.j * a->length;
    AT_AS(Complex, a->lines, n) =
        complex_times(AT_AS(Complex, a->lines, n), AT_AS(Complex, a->response, at.i));
}
