/* Deterministic scatter-add: 128-bit fixed-point sums, to which any points of a launch may add.
 * Integer addition is exact, so the order does not matter. Overflow would take 2⁶⁵ terms.
 *
 * Clear an array of Fixed, add to it in one launch or many, and read it in a later launch or on the
 * host. */
#ifndef WISP_ENGINE_FIXED_H
#define WISP_ENGINE_FIXED_H

#include "engine/view.h"

/* A 128-bit two's complement integer. Terms are added as even numbers, which leaves the lowest bit
 * free to flag NaN. */
typedef struct {
    Uint64 low, high;
} Fixed;

/* The scale for terms of size up to `bound`; their sum may be of any size. Each term is rounded by
 * at most 2⁻⁶¹ of the bound. */
INLINE Wide fixed_scale(Wide bound) {
    const Wide least = WIDE_TINY;
    return bound < (Wide)INFINITY ? (Wide)ldexp((Wide)1, 60 - ilogb(bound > least ? bound : least))
                                  : (Wide)NAN;
}

/* sums[index] += term. A term that is NaN, or too large for the scale, makes that sum NaN. */
INLINE void fixed_add(View sums, Int64 index, Wide term, Wide scale) {
    const Wide units = (Wide)rint(term * scale);
    if (!((Wide)fabs(units) < (Wide)0x1p61)) {
        ATOMIC_OR(&AT_AS(Fixed, sums, index).low, (Uint64)1);
        return;
    }
    /* Each add sees its own carry, in whatever order the adds come. */
    const Uint64 bits = 2 * (Uint64)(Int64)units;
    const Uint64 before = ATOMIC_ADD(&AT_AS(Fixed, sums, index).low, bits);
    const Uint64 carry = (Uint64)(before + bits < before) - (Uint64)(units < 0);
    if (carry != 0)
        ATOMIC_ADD(&AT_AS(Fixed, sums, index).high, carry);
}

/* The low word is taken as signed, so that a small negative sum keeps its digits. */
INLINE Wide fixed_value(Fixed sum, Wide scale) {
    const Wide high = (Wide)(Int64)(sum.high + (sum.low >> 63)) * (Wide)0x1p64;
    return sum.low & 1 ? (Wide)NAN : (high + (Wide)(Int64)sum.low) / (2 * scale);
}

#endif
