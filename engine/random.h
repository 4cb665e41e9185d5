/* Counter-based random numbers: number n of a seed is the same on every engine, in any order. For
 * kernels and host. */
#ifndef WISP_ENGINE_RANDOM_H
#define WISP_ENGINE_RANDOM_H

#include "engine/real.h"

/* Output n of SplitMix64. Steele, Lea and Flood, OOPSLA 2014, with Stafford's mixer 13. */
INLINE Uint64 random_bits(Uint64 seed, Uint64 n) {
    Uint64 z = seed + (n + 1) * 0x9e3779b97f4a7c15UL;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9UL;
    z = (z ^ (z >> 27)) * 0x94d049bb133111ebUL;
    return z ^ (z >> 31);
}

/* Uniform in [0, 1). The f32 number is the f64 number, truncated. */
INLINE Real random_uniform(Uint64 seed, Uint64 n) {
    const int digits = sizeof(Real) == 4 ? 24 : 53;
    return (Real)(Int64)(random_bits(seed, n) >> (64 - digits)) * (REAL_EPSILON / 2);
}

#endif
