/* The 2-norm as a reduction in which no square overflows or underflows. For kernels. */
#ifndef WISP_ENGINE_NORM_H
#define WISP_ENGINE_NORM_H

#include "engine/real.h"

/* The sum of squares at three scales, of which one is sure to be in range. After Blue, ACM TOMS 4
 * (1978). A double holds the square of any f32, so there the plain sum is enough. */
typedef struct {
    Wide plain, shrunk, grown;
} Squares;

INLINE Squares squares_of(Wide plain, Wide shrunk, Wide grown) {
    const Squares squares = {plain, shrunk, grown};
    return squares;
}

INLINE Squares squares_term(Real value) {
    const Wide x = (Wide)value;
    if (sizeof(Real) < sizeof(Wide))
        return squares_of(x * x, 0, 0);
    const Wide shrunk = x / WIDE_LARGE, grown = x * WIDE_LARGE;
    return squares_of(x * x, shrunk * shrunk, grown * grown);
}

INLINE Squares squares_add(Squares x, Squares y) {
    return squares_of(x.plain + y.plain, x.shrunk + y.shrunk, x.grown + y.grown);
}

INLINE Wide squares_root(Squares s) {
    if (sizeof(Real) == sizeof(Wide) && s.plain > WIDE_LARGE)
        return (Wide)sqrt(s.shrunk) * WIDE_LARGE;
    if (sizeof(Real) == sizeof(Wide) && s.plain < 1 / WIDE_LARGE)
        return (Wide)sqrt(s.grown) / WIDE_LARGE;
    return (Wide)sqrt(s.plain);
}

#endif
