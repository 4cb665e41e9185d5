/* The fused vector updates of BiCGSTAB. */
#include "engine/complex.h"
#include "engine/kernel.h"

typedef struct {
    View x, r, shadow, p, v, y, t;
    Scalar rho;   /* r̂ᴴr, and rᴴr */
    Scalar sigma; /* r̂ᴴv */
    Scalar omega; /* tᴴr, and tᴴt */
    Scalar turn;
    Real unit; /* undoes the scaling of r */
    int is_complex;
} BicgstabArgs;

#define BICGSTAB_AT(view) element_at(a->view, at.i, a->is_complex)
#define BICGSTAB_SET(view, value) element_set(a->view, at.i, a->is_complex, value)
#define BICGSTAB_TIMES(factor, view) element_times(factor, BICGSTAB_AT(view), a->is_complex)
#define BICGSTAB_SUMS(name)                                                                  \
    KERNEL_REDUCE(name, BicgstabArgs, DotAndSquares, dot_and_squares(wide_complex(0, 0), 0), \
                  dot_and_squares_add, TAG(is_complex, 2))

/* x / y, or 0 if y is: a breakdown then leaves the iterate as it is. Both are first divided by the
 * size of y, whose square may be out of range. */
INLINE Complex bicgstab_ratio(WideComplex x, WideComplex y) {
    const Wide size = (Wide)fabs(y.re) + (Wide)fabs(y.im), divisor = size + (Wide)(size == 0);
    const Complex over = complex_of(wide_ratio(x.re, divisor), wide_ratio(x.im, divisor));
    const Real re = wide_ratio(y.re, divisor), im = wide_ratio(y.im, divisor);
    const Real inverse = 1 / (re * re + im * im + (Real)(size == 0));
    return complex_times(over, complex_of(re * inverse, -im * inverse));
}

INLINE Complex bicgstab_alpha(const BicgstabArgs *a) {
    return bicgstab_ratio(SCALAR_AS(WideComplex, a->rho), SCALAR_AS(WideComplex, a->sigma));
}

/* ω = tᴴr / tᴴt */
INLINE Complex bicgstab_omega(const BicgstabArgs *a) {
    const DotAndSquares t = SCALAR_AS(DotAndSquares, a->omega);
    return bicgstab_ratio(t.inner, wide_complex(t.squares, 0));
}

/* The coefficients of p = r + β p − βω v, with β = ρ / σω from the new ρ. */
typedef struct {
    Complex beta, beta_omega;
} BicgstabTurn;

KERNEL_BRANCHING(bicgstab_find_turn, BicgstabArgs, NO_TAG) {
    const Complex over = bicgstab_alpha(a), omega = bicgstab_omega(a);
    const BicgstabTurn turn = {bicgstab_ratio(wide_complex((Wide)over.re, (Wide)over.im),
                                              wide_complex((Wide)omega.re, (Wide)omega.im)),
                               over};
    SCALAR_AS(BicgstabTurn, a->turn) = turn;
}

KERNEL_BY(bicgstab_update_direction, BicgstabArgs, TAG(is_complex, 2)) {
    const BicgstabTurn turn = SCALAR_AS(BicgstabTurn, a->turn);
    const Complex change =
        complex_minus(BICGSTAB_TIMES(turn.beta, p), BICGSTAB_TIMES(turn.beta_omega, v));
    BICGSTAB_SET(p, complex_add(BICGSTAB_AT(r), change));
}

/* x += factor y, at x's own scale. */
INLINE void bicgstab_correct(const BicgstabArgs *a, Point at, Complex factor) {
    const Complex step = BICGSTAB_TIMES(factor, y);
    BICGSTAB_SET(x, complex_add(BICGSTAB_AT(x), complex_of(step.re * a->unit, step.im * a->unit)));
}

/* x += α y, r −= α v */
KERNEL_BY(bicgstab_bicg_step, BicgstabArgs, TAG(is_complex, 2)) {
    const Complex alpha = bicgstab_alpha(a);
    bicgstab_correct(a, at, alpha);
    BICGSTAB_SET(r, complex_minus(BICGSTAB_AT(r), BICGSTAB_TIMES(alpha, v)));
}

/* Sums tᴴr and tᴴt, for ω. */
BICGSTAB_SUMS(bicgstab_omega_dots) {
    const Complex t = BICGSTAB_AT(t);
    return dot_and_squares(element_inner(t, BICGSTAB_AT(r), a->is_complex),
                           element_inner(t, t, a->is_complex).re);
}

/* x += ω y, r −= ω t; sums the next ρ. */
BICGSTAB_SUMS(bicgstab_stabilize) {
    const Complex omega = bicgstab_omega(a);
    const Complex r = complex_minus(BICGSTAB_AT(r), BICGSTAB_TIMES(omega, t));
    bicgstab_correct(a, at, omega);
    BICGSTAB_SET(r, r);
    return dot_and_squares(element_inner(BICGSTAB_AT(shadow), r, a->is_complex),
                           element_inner(r, r, a->is_complex).re);
}
