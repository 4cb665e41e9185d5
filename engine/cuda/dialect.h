/* The kernel language's macros and types for CUDA. Host code is C, and gets engine/dialect_c.h. */
#ifndef WISP_ENGINE_CUDA_DIALECT_H
#define WISP_ENGINE_CUDA_DIALECT_H

#ifndef __cplusplus
#include "engine/dialect_c.h"
#else
#include <float.h>
#include <math.h>
#include <stdint.h>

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
