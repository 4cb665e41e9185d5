/* Sums of squares of any magnitude, in a kernel that does other work too. For kernels and host.
 * The host picks the scale with engine/scaling.h. */
#ifndef WISP_ENGINE_SQUARES_H
#define WISP_ENGINE_SQUARES_H

#include "engine/real.h"

/* A double holds the square of any float. */
#define SQUARES_NEED_SCALING (sizeof(Real) == sizeof(Wide))

INLINE Wide scaled_square(Real x, Real scale) {
    const Real scaled = SQUARES_NEED_SCALING ? x * scale : x;
    return wide_product(scaled, scaled);
}

typedef struct {
    Wide sum;  /* Σ (scale x)² */
    Wide peak; /* max |x|; only the sum is sure to show a NaN */
} SquareSum;

INLINE SquareSum square_sum(Wide sum, Wide peak) {
    const SquareSum squares = {sum, peak};
    return squares;
}

INLINE SquareSum square_sum_of(Real x, Real scale) {
    return square_sum(scaled_square(x, scale), (Wide)real_abs(x));
}

INLINE SquareSum square_sum_add(SquareSum x, SquareSum y) {
    return square_sum(x.sum + y.sum, x.peak > y.peak ? x.peak : y.peak);
}

#endif
