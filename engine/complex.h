/* Complex numbers as the engine stores them. For kernels and host. */
#ifndef WISP_ENGINE_COMPLEX_H
#define WISP_ENGINE_COMPLEX_H

#include "engine/view.h"

/* Aligned, so that a device loads it at once. */
typedef struct __attribute__((aligned(2 * sizeof(Real)))) {
    Real re, im;
} Complex;

INLINE Complex complex_of(Real re, Real im) {
    const Complex z = {re, im};
    return z;
}

INLINE Complex complex_add(Complex x, Complex y) {
    return complex_of(x.re + y.re, x.im + y.im);
}

INLINE Complex complex_times(Complex x, Complex y) {
    return complex_of(x.re * y.re - x.im * y.im, x.re * y.im + x.im * y.re);
}

INLINE Complex complex_minus(Complex x, Complex y) {
    return complex_of(x.re - y.re, x.im - y.im);
}

/* Reads an element of a real or complex array. With `is_complex` as a tag, one kernel serves both
 * types at no extra cost. */
INLINE Complex element_at(View view, Int64 index, int is_complex) {
    if (is_complex)
        return complex_of(AT(view, 2 * index), AT(view, 2 * index + 1));
    return complex_of(AT(view, index), 0);
}

INLINE void element_set(View view, Int64 index, int is_complex, Complex z) {
    if (is_complex)
        AT_AS(Complex, view, index) = z;
    else
        AT(view, index) = z.re;
}

INLINE Complex element_times(Complex x, Complex y, int is_complex) {
    return is_complex ? complex_times(x, y) : complex_of(x.re * y.re, 0);
}

/* A sum of complex terms. A Scalar that holds one also reads as its real part. */
typedef struct {
    Wide re, im;
} WideComplex;

INLINE WideComplex wide_complex(Wide re, Wide im) {
    const WideComplex z = {re, im};
    return z;
}

INLINE WideComplex wide_complex_add(WideComplex x, WideComplex y) {
    return wide_complex(x.re + y.re, x.im + y.im);
}

/* x̄ y, a term of an inner product. */
INLINE WideComplex element_inner(Complex x, Complex y, int is_complex) {
    if (!is_complex)
        return wide_complex(wide_product(x.re, y.re), 0);
    return wide_complex(wide_product(x.re, y.re) + wide_product(x.im, y.im),
                        wide_product(x.re, y.im) - wide_product(x.im, y.re));
}

/* A dot product xᴴy and a sum of squares from one reduction. A Scalar that holds one can also be
 * read as the dot product alone. */
typedef struct {
    WideComplex inner;
    Wide squares;
} DotAndSquares;

INLINE DotAndSquares dot_and_squares(WideComplex inner, Wide squares) {
    const DotAndSquares both = {inner, squares};
    return both;
}

INLINE DotAndSquares dot_and_squares_add(DotAndSquares x, DotAndSquares y) {
    return dot_and_squares(wide_complex_add(x.inner, y.inner), x.squares + y.squares);
}

#endif
