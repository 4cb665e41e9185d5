/* The kernel language's macros and types for OpenCL C. Host code is C, and gets
 * engine/dialect_c.h. */
#ifndef WISP_ENGINE_OPENCL_DIALECT_H
#define WISP_ENGINE_OPENCL_DIALECT_H

#ifndef WISP_FOR_DEVICE
#include "engine/dialect_c.h"
#else
#define INLINE static inline __attribute__((always_inline))
#define GLOBAL __global
#define UNROLL _Pragma("unroll")
#define MATH(function) function
#define ATOMIC_WORD uint /* wider ones are an extension, which Mesa lacks */
#define ATOMIC_ADD atomic_add
#define ATOMIC_OR atomic_or

/* A struct argument may not contain pointers, so an SVM address is passed as an integer. */
typedef ulong Address;
typedef long Int64;
typedef ulong Uint64;
typedef int int32_t;
typedef uint uint32_t;

#ifdef WISP_NO_DOUBLE
typedef float Wide;
#else
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double Wide;
#endif
#endif

#endif
