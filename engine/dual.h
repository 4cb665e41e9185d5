/* Forward-mode automatic differentiation by dual numbers, x + x′ε with ε² = 0. For kernels and
 * host. */
#ifndef WISP_ENGINE_DUAL_H
#define WISP_ENGINE_DUAL_H

#include "engine/real.h"

typedef struct {
    Real value, slope;
} Dual;

/* The variable has slope 1, and a constant 0. */
INLINE Dual dual_of(Real value, Real slope) {
    const Dual x = {value, slope};
    return x;
}

/* The chain rule: f(x), given f and f′ at x's value. A constant keeps slope 0, even where f′ is
 * infinite. */
INLINE Dual dual_chain(Dual x, Real f, Real derivative) {
    return dual_of(f, x.slope == 0 ? 0 : derivative * x.slope);
}

INLINE Dual dual_add(Dual x, Dual y) {
    return dual_of(x.value + y.value, x.slope + y.slope);
}

INLINE Dual dual_subtract(Dual x, Dual y) {
    return dual_of(x.value - y.value, x.slope - y.slope);
}

INLINE Dual dual_scale(Real factor, Dual x) {
    return dual_of(factor * x.value, factor * x.slope);
}

INLINE Dual dual_times(Dual x, Dual y) {
    return dual_of(x.value * y.value, x.slope * y.value + x.value * y.slope);
}

INLINE Dual dual_divide(Dual x, Dual y) {
    const Real quotient = x.value / y.value;
    return dual_of(quotient, (x.slope - quotient * y.slope) / y.value);
}

INLINE Dual dual_abs(Dual x) {
    return dual_chain(x, real_abs(x.value), x.value < 0 ? -1 : 1);
}

INLINE Dual dual_sqrt(Dual x) {
    const Real root = real_sqrt(x.value);
    return dual_chain(x, root, 1 / (2 * root));
}

INLINE Dual dual_pow(Dual x, Real power) {
    const Real derivative = power * real_pow(x.value, power - 1);
    return dual_chain(x, real_pow(x.value, power), power == 0 ? 0 : derivative);
}

INLINE Dual dual_exp(Dual x) {
    const Real f = real_exp(x.value);
    return dual_chain(x, f, f);
}

INLINE Dual dual_log(Dual x) {
    return dual_chain(x, real_log(x.value), 1 / x.value);
}

INLINE Dual dual_sin(Dual x) {
    return dual_chain(x, real_sin(x.value), real_cos(x.value));
}

INLINE Dual dual_cos(Dual x) {
    return dual_chain(x, real_cos(x.value), -real_sin(x.value));
}

INLINE Dual dual_tanh(Dual x) {
    const Real f = real_tanh(x.value);
    return dual_chain(x, f, 1 - f * f);
}

#endif
