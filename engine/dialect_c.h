/* The kernel subset as a host compiler spells it: for the CPU, and the host side of any engine. */
#ifndef WISP_ENGINE_DIALECT_C_H
#define WISP_ENGINE_DIALECT_C_H

#include <float.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

#define INLINE static inline __attribute__((always_inline, unused))
#define GLOBAL

#ifdef __clang__
#define UNROLL _Pragma("unroll")
#else
#define UNROLL _Pragma("GCC unroll 8")
#endif

#if WISP_REAL_BITS == 64
#define MATH(function) function
#else
#define MATH(function) function##f
#endif

typedef char *Address;
typedef double Wide;
typedef int64_t Int64;
typedef uint64_t Uint64;

#if WISP_REAL_BITS == 32 && defined __x86_64__
/* A gather costs by the element, so one of 64 bits is half the price of two of 32. */
typedef uint64_t __attribute__((may_alias, aligned(4))) TwoFloats;

INLINE float float_of_bits(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

#define LOAD_PAIR(pair, pointer)                               \
    do {                                                       \
        const uint64_t both = *(const TwoFloats *)(pointer);   \
        (pair).first = float_of_bits((uint32_t)both);          \
        (pair).second = float_of_bits((uint32_t)(both >> 32)); \
    } while (0)
#endif

#endif
