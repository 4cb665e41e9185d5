/* The vector updates of the multigrid cycle. */
#include "engine/complex.h"
#include "engine/kernel.h"

enum { SMOOTH_FROM_ZERO, SMOOTH_FIRST, SMOOTH_LATER };

typedef struct {
    View x, b, ax, step, inverse_diagonal;
    Real of_step, of_residual;
    int is_complex, stage;
} AmgArgs;

#define AMG_AT(view) element_at(a->view, at.i, a->is_complex)

/* step = of_step·step + of_residual·D⁻¹(b − A x), and x += step. */
KERNEL_BY(amg_smooth, AmgArgs, TAGS(is_complex, 2, stage, 3)) {
    const Complex r =
        a->stage == SMOOTH_FROM_ZERO ? AMG_AT(b) : complex_minus(AMG_AT(b), AMG_AT(ax));
    const Complex z = element_times(AMG_AT(inverse_diagonal), r, a->is_complex);
    const Complex before = a->stage == SMOOTH_LATER ? AMG_AT(step) : complex_of(0, 0);
    const Complex step = complex_of(a->of_step * before.re + a->of_residual * z.re,
                                    a->of_step * before.im + a->of_residual * z.im);
    element_set(a->step, at.i, a->is_complex, step);
    element_set(a->x, at.i, a->is_complex,
                a->stage == SMOOTH_FROM_ZERO ? step : complex_add(AMG_AT(x), step));
}

/* ax = b − ax */
KERNEL_BY(amg_residual, AmgArgs, TAG(is_complex, 2)) {
    element_set(a->ax, at.i, a->is_complex, complex_minus(AMG_AT(b), AMG_AT(ax)));
}
