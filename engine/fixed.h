/* The one scatter: sums in 64-bit fixed point, to which any points of a launch may add. Integers
 * add exactly, so the order cannot matter.
 *
 * Clear an array of Fixed, add to it in one launch or many, and read it in a later launch or on
 * the host. A sum counts in twos; its lowest bit, which no add can reach, says that it is NaN. */
#ifndef WISP_ENGINE_FIXED_H
#define WISP_ENGINE_FIXED_H

#include "engine/view.h"

typedef Uint64 Fixed;

/* The scale for terms and finished sums of size up to `bound`; on the way a sum may be larger. Each
 * term is rounded by at most 2⁻⁶¹ of the bound. */
INLINE Wide fixed_scale(Wide bound) {
    const Wide least = WIDE_TINY;
    return bound < (Wide)INFINITY ? (Wide)ldexp((Wide)1, 60 - ilogb(bound > least ? bound : least))
                                  : (Wide)NAN;
}

/* sums[index] += term. A term that is NaN, or too large for the scale, makes that sum NaN. */
INLINE void fixed_add(View sums, Int64 index, Wide term, Wide scale) {
    const Wide units = (Wide)rint(term * scale);
    if ((Wide)fabs(units) < (Wide)0x1p61)
        ATOMIC_ADD(&AT_AS(Fixed, sums, index), 2 * (Fixed)(Int64)units);
    else
        ATOMIC_OR(&AT_AS(Fixed, sums, index), (Fixed)1);
}

INLINE Wide fixed_value(Fixed sum, Wide scale) {
    return sum & 1 ? (Wide)NAN : (Wide)(Int64)sum / (2 * scale);
}

#endif
