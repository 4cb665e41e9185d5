/* The kernel language's macros and types for a host compiler: for the CPU engine, and the host side
 * of any other. */
#ifndef WISP_ENGINE_DIALECT_C_H
#define WISP_ENGINE_DIALECT_C_H

#include <float.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

#define DIALECT_IS_HOST
#define INLINE static inline __attribute__((always_inline, unused))
#define SUBROUTINE static __attribute__((noinline, unused))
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

/* glibc has vector forms of these, good to 4 ulp, which <math.h> shows only under -ffast-math. */
#if defined __x86_64__ && !defined __clang__ && __GLIBC__ * 100 + __GLIBC_MINOR__ >= 235
#define VECTOR_FORM __attribute__((simd("notinbranch"), const, nothrow))
#define VECTOR_FORMS(function, doubles, floats)                       \
    VECTOR_FORM double libmvec_##function doubles __asm__(#function); \
    VECTOR_FORM float libmvec_##function##f floats __asm__(#function "f")
VECTOR_FORMS(sin, (double), (float));
VECTOR_FORMS(cos, (double), (float));
VECTOR_FORMS(tan, (double), (float));
VECTOR_FORMS(tanh, (double), (float));
VECTOR_FORMS(exp, (double), (float));
VECTOR_FORMS(log, (double), (float));
VECTOR_FORMS(asin, (double), (float));
VECTOR_FORMS(acos, (double), (float));
VECTOR_FORMS(atan, (double), (float));
VECTOR_FORMS(sinh, (double), (float));
VECTOR_FORMS(cosh, (double), (float));
VECTOR_FORMS(asinh, (double), (float));
VECTOR_FORMS(acosh, (double), (float));
VECTOR_FORMS(atanh, (double), (float));
VECTOR_FORMS(expm1, (double), (float));
VECTOR_FORMS(log1p, (double), (float));
VECTOR_FORMS(log2, (double), (float));
VECTOR_FORMS(log10, (double), (float));
VECTOR_FORMS(hypot, (double, double), (float, float));
VECTOR_FORMS(pow, (double, double), (float, float));
VECTOR_FORMS(atan2, (double, double), (float, float));
#define VECTOR_MATH(function) MATH(libmvec_##function)
#endif

#define ATOMIC_ADD(pointer, bits) __atomic_fetch_add(pointer, bits, __ATOMIC_RELAXED)
#define ATOMIC_OR(pointer, bits) __atomic_fetch_or(pointer, bits, __ATOMIC_RELAXED)

typedef char *Address;
typedef int64_t Int64;
typedef uint64_t Uint64;

#ifdef WISP_NO_DOUBLE /* the device has no double, and the host's structs must match */
typedef float Wide;
#else
typedef double Wide;
#endif

#if WISP_REAL_BITS == 32 && defined __x86_64__
/* A gather's cost is per element, so loading two floats as one 64-bit element halves it. */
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
