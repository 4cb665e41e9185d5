/* Sums of squares of any magnitude, in a kernel that does other work too. For kernels and host.
 * The host picks the scale with engine/scaling.h. They are kept in Reals, which is good to a few
 * digits less than a Real has, and several times faster than in Wides. */
#ifndef WISP_ENGINE_SQUARES_H
#define WISP_ENGINE_SQUARES_H

#include "engine/real.h"

INLINE Real scaled_square(Real x, Real scale) {
    return (x * scale) * (x * scale);
}

typedef struct {
    Real sum;  /* Σ (scale x)² */
    Real peak; /* max |x|; only the sum is sure to show a NaN */
} SquareSum;

INLINE SquareSum square_sum(Real sum, Real peak) {
    const SquareSum squares = {sum, peak};
    return squares;
}

INLINE SquareSum square_sum_of(Real x, Real scale) {
    return square_sum(scaled_square(x, scale), real_abs(x));
}

INLINE SquareSum square_sum_add(SquareSum x, SquareSum y) {
    return square_sum(x.sum + y.sum, real_max(x.peak, y.peak));
}

#endif
