/* The kernel subset as CUDA spells it, so that nvcc can compile each kernel header. */
#ifndef WISP_TESTS_SUBSET_CUDA_H
#define WISP_TESTS_SUBSET_CUDA_H

#include <float.h>
#include <stdint.h>

#define INLINE static __device__ __forceinline__ __attribute__((unused))
#define GLOBAL
#define UNROLL _Pragma("unroll")
#define MATH(function) function

typedef char *Address;
typedef double Wide;
typedef int64_t Int64;
typedef uint64_t Uint64;

#define ENGINE_MAP(name, Args)                                            \
    __global__ void name##_kernel(Args a) {                               \
        name##_body(&a, point_of(threadIdx.x, threadIdx.y, threadIdx.z)); \
    }
#define ENGINE_REDUCE(name, Args, Type) ENGINE_MAP(name, Args)

#endif
