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

/* An engine whose atomic operations are narrower defines this in its dialect. */
#ifndef ATOMIC_WORD
#define ATOMIC_WORD Uint64
#endif

/* sums[index] += term. A term that is NaN, or too large for the scale, makes that sum NaN. */
INLINE void fixed_add(View sums, Int64 index, Wide term, Wide scale) {
    const Wide units = (Wide)rint(term * scale);
    GLOBAL ATOMIC_WORD *words = (GLOBAL ATOMIC_WORD *)&AT_AS(Fixed, sums, index);
    if (!((Wide)fabs(units) < (Wide)0x1p61)) {
        ATOMIC_OR(words, (ATOMIC_WORD)1);
        return;
    }
    /* Word by word, from the lowest. Each add sees its own carry, in whatever order the adds come.
     */
    const Uint64 bits = 2 * (Uint64)(Int64)units, sign = units < 0 ? ~(Uint64)0 : 0;
    const int width = 8 * (int)sizeof(ATOMIC_WORD);
    ATOMIC_WORD carry = 0;
    UNROLL
    for (int n = 0; n < 128 / width; n++) {
        const ATOMIC_WORD own = (ATOMIC_WORD)(n * width < 64 ? bits >> (n * width % 64) : sign);
        const ATOMIC_WORD added = own + carry,
                          before = added != 0 ? ATOMIC_ADD(words + n, added) : 0;
        carry = (added < own) | (before + added < before);
    }
}

/* The low word is taken as signed, so that a small negative sum keeps its digits. */
INLINE Wide fixed_value(Fixed sum, Wide scale) {
    const Wide high = (Wide)(Int64)(sum.high + (sum.low >> 63)) * (Wide)0x1p64;
    return sum.low & 1 ? (Wide)NAN : (high + (Wide)(Int64)sum.low) / (2 * scale);
}

#endif
