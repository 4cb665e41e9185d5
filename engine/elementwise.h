/* The functions of the Python array API standard that real.h and complex.h lack, under its names.
 * They treat special values as NumPy does. For kernels and host. */
#ifndef WISP_ENGINE_ELEMENTWISE_H
#define WISP_ENGINE_ELEMENTWISE_H

#include "engine/complex.h"

/* Integers wrap round, and division by zero gives 0. */

INLINE int int_add(int x, int y) {
    return (int)((unsigned)x + (unsigned)y);
}

INLINE int int_subtract(int x, int y) {
    return (int)((unsigned)x - (unsigned)y);
}

INLINE int int_multiply(int x, int y) {
    return (int)((unsigned)x * (unsigned)y);
}

INLINE int int_abs(int x) {
    return x < 0 ? int_subtract(0, x) : x;
}

INLINE int int_remainder(int x, int y) {
    const int rest = x % (y == 0 || y == -1 ? 1 : y);
    return rest != 0 && (rest < 0) != (y < 0) ? rest + y : rest;
}

INLINE int int_floor_divide(int x, int y) {
    if (y == 0 || y == -1)
        return int_multiply(x, y);
    return x / y - (x % y != 0 && (x < 0) != (y < 0));
}

/* A negative power is rounded toward zero. */
INLINE int int_pow(int x, int power) {
    int result = power < 0 && x != 1 && x != -1 ? 0 : 1;
    for (unsigned bits = (unsigned)power; bits; bits >>= 1, x = int_multiply(x, x))
        result = bits & 1 ? int_multiply(result, x) : result;
    return result;
}

INLINE int int_left_shift(int x, int bits) {
    return (unsigned)bits < 32 ? (int)((unsigned)x << bits) : 0;
}

INLINE int int_right_shift(int x, int bits) {
    return x >> ((unsigned)bits < 32 ? bits : 31);
}

/* Rounds toward zero. It saturates, and NaN gives 0, so that all engines agree. */
INLINE int int_of_real(Real x) {
    const Real limit = (Real)2147483648U;
    const int rounded = (int)(x > -limit && x < limit ? x : 0);
    return x >= limit ? 2147483647 : x <= -limit ? -2147483647 - 1 : rounded;
}

#define REAL_FUNCTION(name, function) \
    INLINE Real real_##name(Real x) { \
        return function(x);           \
    }

REAL_FUNCTION(ceil, MATH(ceil))
REAL_FUNCTION(trunc, MATH(trunc))
REAL_FUNCTION(round, MATH(rint))
REAL_FUNCTION(asin, VECTOR_MATH(asin))
REAL_FUNCTION(acos, VECTOR_MATH(acos))
REAL_FUNCTION(atan, VECTOR_MATH(atan))
REAL_FUNCTION(sinh, VECTOR_MATH(sinh))
REAL_FUNCTION(cosh, VECTOR_MATH(cosh))
REAL_FUNCTION(asinh, VECTOR_MATH(asinh))
REAL_FUNCTION(acosh, VECTOR_MATH(acosh))
REAL_FUNCTION(atanh, VECTOR_MATH(atanh))
REAL_FUNCTION(expm1, VECTOR_MATH(expm1))
REAL_FUNCTION(log1p, VECTOR_MATH(log1p))
REAL_FUNCTION(log2, VECTOR_MATH(log2))
REAL_FUNCTION(log10, VECTOR_MATH(log10))

INLINE Real real_hypot(Real x, Real y) {
    return VECTOR_MATH(hypot)(x, y);
}

INLINE Real real_copysign(Real x, Real sign) {
    return MATH(copysign)(x, sign);
}

INLINE Real real_sign(Real x) {
    return x > 0 ? 1 : x < 0 ? -1 : x == 0 ? 0 : x;
}

INLINE int real_isfinite(Real x) {
    return real_abs(x) <= REAL_MAX;
}

INLINE int real_isinf(Real x) {
    return real_abs(x) > REAL_MAX;
}

/* Both give NaN if either argument is. */
INLINE Real real_maximum(Real x, Real y) {
    return ((y > x) | (y != y)) ? y : x;
}

INLINE Real real_minimum(Real x, Real y) {
    return ((y < x) | (y != y)) ? y : x;
}

/* It has the sign of y. */
INLINE Real real_remainder(Real x, Real y) {
    const Real rest = MATH(fmod)(x, y);
    return rest == 0 ? real_copysign(0, y) : (rest < 0) != (y < 0) ? rest + y : rest;
}

/* It agrees with the remainder even where x / y rounds up to a whole number. */
INLINE Real real_floor_divide(Real x, Real y) {
    const Real rest = MATH(fmod)(x, y);
    const Real whole = real_round((x - rest) / y) - (Real)(rest != 0 && (rest < 0) != (y < 0));
    return y == 0 ? x / y : whole == 0 ? real_copysign(0, x / y) : whole;
}

INLINE Real real_logaddexp(Real x, Real y) {
    return real_maximum(x, y) + real_log1p(real_exp(x == y ? 0 : -real_abs(x - y)));
}

INLINE Complex complex_negative(Complex z) {
    return complex_of(-z.re, -z.im);
}

INLINE Complex complex_conj(Complex z) {
    return complex_of(z.re, -z.im);
}

INLINE Real complex_abs(Complex z) {
    return real_hypot(z.re, z.im);
}

INLINE int complex_equal(Complex x, Complex y) {
    return (x.re == y.re) & (x.im == y.im);
}

INLINE Complex complex_sign(Complex z) {
    const Real size = complex_abs(z);
    return complex_of(z.re / (size == 0 ? 1 : size), z.im / (size == 0 ? 1 : size));
}

/* It scales y by its larger part, so that no square leaves the range. */
INLINE Complex complex_divide(Complex x, Complex y) {
    const Real larger = real_max(real_abs(y.re), real_abs(y.im));
    const Complex unit =
        complex_of(larger == 0 ? 1 : y.re / larger, larger == 0 ? 0 : y.im / larger);
    const Complex above = complex_times(x, complex_conj(unit));
    const Real below = unit.re * y.re + unit.im * y.im;
    return complex_of(above.re / below, above.im / below);
}

INLINE Complex complex_exp(Complex z) {
    const Real size = real_exp(z.re);
    return complex_of(size * real_cos(z.im), z.im == 0 ? z.im : size * real_sin(z.im));
}

INLINE Complex complex_log(Complex z) {
    return complex_of(real_log(complex_abs(z)), real_atan2(z.im, z.re));
}

/* The larger part of the root is found first, since it has no cancellation. */
INLINE Complex complex_sqrt(Complex z) {
    const Real larger = real_sqrt(complex_abs(z) / 2 + real_abs(z.re) / 2);
    const Real smaller = larger == 0 ? 0 : real_abs(z.im) / (2 * larger);
    return complex_of(z.re >= 0 ? larger : smaller,
                      real_copysign(z.re >= 0 ? smaller : larger, z.im));
}

INLINE Complex complex_pow(Complex z, Complex power) {
    const Complex zero = complex_of(0, 0);
    if (complex_equal(power, zero))
        return complex_of(1, 0);
    if (complex_equal(z, zero) && power.re > 0)
        return zero;
    return complex_exp(complex_times(power, complex_log(z)));
}

INLINE Complex complex_sinh(Complex z) {
    return complex_of(real_sinh(z.re) * real_cos(z.im), real_cosh(z.re) * real_sin(z.im));
}

INLINE Complex complex_cosh(Complex z) {
    return complex_of(real_cosh(z.re) * real_cos(z.im), real_sinh(z.re) * real_sin(z.im));
}

/* By the addition theorem, which cannot overflow as sinh over cosh would. */
INLINE Complex complex_tanh(Complex z) {
    const Real x = real_tanh(z.re), y = real_tan(z.im);
    return complex_divide(complex_of(x, y), complex_of(1, x * y));
}

INLINE Complex complex_sin(Complex z) {
    const Complex turned = complex_sinh(complex_of(-z.im, z.re));
    return complex_of(turned.im, -turned.re);
}

INLINE Complex complex_cos(Complex z) {
    return complex_cosh(complex_of(-z.im, z.re));
}

INLINE Complex complex_tan(Complex z) {
    const Complex turned = complex_tanh(complex_of(-z.im, z.re));
    return complex_of(turned.im, -turned.re);
}

#endif
