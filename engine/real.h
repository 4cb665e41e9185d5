/* Real, the working precision that the build chose, and its functions. For kernels and host. */
#ifndef WISP_ENGINE_REAL_H
#define WISP_ENGINE_REAL_H

/* The engine's dialect defines INLINE, UNROLL, GLOBAL, MATH, Address, Wide, Int64 and Uint64. It
 * also defines ATOMIC_ADD and ATOMIC_OR on a Uint64, or on a narrower ATOMIC_WORD, which only
 * fixed.h may use. */
#include WISP_DIALECT

/* In place of INLINE, for a large function that only branching kernels call. A dialect may compile
 * it once, and not into each caller. */
#ifndef SUBROUTINE
#define SUBROUTINE INLINE
#endif

#ifndef VECTOR_MATH
#define VECTOR_MATH MATH
#endif

#if WISP_REAL_BITS == 64
typedef double Real;
#define REAL_EPSILON DBL_EPSILON
#define REAL_MAX DBL_MAX
#define REAL_MIN DBL_MIN
#else
typedef float Real;
#define REAL_EPSILON FLT_EPSILON
#define REAL_MAX FLT_MAX
#define REAL_MIN FLT_MIN
#endif

/* Powers of two within a Wide's range: one whose square is far beyond it, and a very small one. */
#ifdef WISP_NO_DOUBLE
#define WIDE_LARGE 0x1p86F
#define WIDE_TINY 0x1p-64F
#else
#define WIDE_LARGE 0x1p600
#define WIDE_TINY 0x1p-900
#endif

/* The initial value for a sum. Adding −0 changes no bit, so the compiler can drop the addition,
 * which it cannot do for +0. */
#define REAL_NEGATIVE_ZERO ((Real)-0.0)

INLINE Real real_abs(Real x) {
    return MATH(fabs)(x);
}

INLINE Real real_floor(Real x) {
    return MATH(floor)(x);
}

INLINE Real real_sqrt(Real x) {
    return MATH(sqrt)(x);
}

INLINE Real real_sin(Real x) {
    return VECTOR_MATH(sin)(x);
}

INLINE Real real_cos(Real x) {
    return VECTOR_MATH(cos)(x);
}

INLINE Real real_tan(Real x) {
    return VECTOR_MATH(tan)(x);
}

INLINE Real real_tanh(Real x) {
    return VECTOR_MATH(tanh)(x);
}

INLINE Real real_exp(Real x) {
    return VECTOR_MATH(exp)(x);
}

INLINE Real real_log(Real x) {
    return VECTOR_MATH(log)(x);
}

INLINE Real real_pow(Real x, Real power) {
    return VECTOR_MATH(pow)(x, power);
}

INLINE Real real_atan2(Real y, Real x) {
    return VECTOR_MATH(atan2)(y, x);
}

/* Both return y if either argument is NaN. They take one instruction, where fmin and fmax take
 * several. */
INLINE Real real_min(Real x, Real y) {
    return x < y ? x : y;
}

INLINE Real real_max(Real x, Real y) {
    return x > y ? x : y;
}

/* NaN becomes `low`, so an index made from the result is always in range. */
INLINE Real real_clamp(Real x, Real low, Real high) {
    return real_min(real_max(x, low), high);
}

INLINE Real real_add(Real x, Real y) {
    return x + y;
}

INLINE Real real_mix(Real x, Real y, Real t) {
    return x + t * (y - x);
}

/* A term of a dot product, which neither overflows nor underflows in f32, where Wide is double. */
INLINE Wide wide_product(Real x, Real y) {
    return (Wide)x * (Wide)y;
}

/* x / y. Many GPUs are very slow to divide doubles, so a device divides Reals, after it has scaled
 * both by the power of two that brings y near 1. */
INLINE Real wide_ratio(Wide x, Wide y) {
#if WISP_REAL_BITS == 64 || defined WISP_NO_DOUBLE || defined DIALECT_IS_HOST
    return (Real)(x / y);
#else
    union {
        Wide value;
        Uint64 bits;
    } scale = {y};
    scale.bits = ((Uint64)0x7fe << 52) - (scale.bits & (Uint64)0x7ff << 52);
    return (Real)(x * scale.value) / (Real)(y * scale.value);
#endif
}

INLINE Wide wide_add(Wide x, Wide y) {
    return x + y;
}

/* The greater, or NaN if either is. */
INLINE Wide wide_max(Wide x, Wide y) {
    return ((y > x) | (y != y)) ? y : x;
}

INLINE int int_min(int x, int y) {
    return x < y ? x : y;
}

INLINE int int_max(int x, int y) {
    return x > y ? x : y;
}

#endif
