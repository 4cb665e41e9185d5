/* The kernel language's macros and types for CUDA. Host code is C, and gets engine/dialect_c.h. */
#ifndef WISP_ENGINE_CUDA_DIALECT_H
#define WISP_ENGINE_CUDA_DIALECT_H

#ifndef __cplusplus
#include "engine/dialect_c.h"
#else
#ifdef __CUDACC_RTC__ /* NVRTC has the functions, but no headers */
#define FLT_EPSILON 0x1p-23F
#define FLT_MIN 0x1p-126F
#define FLT_MAX 0x1.fffffep127F
#define DBL_EPSILON 0x1p-52
#define DBL_MIN 0x1p-1022
#define DBL_MAX 0x1.fffffffffffffp1023
#define INFINITY __int_as_float(0x7f800000)
#define NAN __int_as_float(0x7fc00000)
typedef int int32_t;
typedef unsigned uint32_t;
typedef long int64_t;
typedef unsigned long uint64_t;
#else
#include <float.h>
#include <math.h>
#include <stdint.h>
#endif

#include WISP_CUDA_DEVICE

#define INLINE static __device__ __forceinline__ __attribute__((unused))
#define GLOBAL
#define MATH(function) function

typedef char *Address;
typedef double Wide;
typedef int64_t Int64;
typedef uint64_t Uint64;
#endif

#endif
