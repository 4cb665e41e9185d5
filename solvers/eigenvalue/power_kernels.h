/* The residual kernel of power iteration. */
#include "engine/complex.h"
#include "engine/kernel.h"

typedef struct {
    View v, av;
    Scalar lambda;
    int is_complex;
    int first; /* the index in the whole vector of element 0 */
} PowerArgs;

/* Sums ‖Av − λv‖², and passes λ along from one point, so that the host reads both at once. */
KERNEL_REDUCE(power_residual, PowerArgs, DotAndSquares, dot_and_squares(wide_complex(0, 0), 0),
              dot_and_squares_add, TAG(is_complex, 2)) {
    const WideComplex lambda = SCALAR_AS(WideComplex, a->lambda);
    const Complex v = element_at(a->v, at.i, a->is_complex);
    const Complex scaled =
        element_times(complex_of((Real)lambda.re, (Real)lambda.im), v, a->is_complex);
    const Complex r = complex_minus(element_at(a->av, at.i, a->is_complex), scaled);
    const Wide share = a->first + at.i == 0 ? (Wide)1 : (Wide)0;
    return dot_and_squares(wide_complex(share * lambda.re, share * lambda.im),
                           element_inner(r, r, a->is_complex).re);
}
