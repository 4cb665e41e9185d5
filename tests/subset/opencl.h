/* The kernel subset as OpenCL C spells it, so that a compiler can check each kernel header. */
#ifndef WISP_TESTS_SUBSET_OPENCL_H
#define WISP_TESTS_SUBSET_OPENCL_H

#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable

#define INLINE static inline
#define GLOBAL __global
#define UNROLL _Pragma("unroll")
#define MATH(function) function
#define ATOMIC_ADD atom_add
#define ATOMIC_OR atom_or

typedef ulong Address;
typedef double Wide;
typedef long Int64;
typedef ulong Uint64;

/* A kernel's parameter may hold no pointer and no bool, which this makes the compiler check. */
#define ENGINE_MAP(name, Args)                                                           \
    __kernel void name##_kernel(Args a, int tag) {                                       \
        name##_fix_tag(&a, tag);                                                         \
        name##_body(&a, point_of(get_global_id(0), get_global_id(1), get_global_id(2))); \
    }
#define ENGINE_REDUCE(name, Args, Type) ENGINE_MAP(name, Args)

#endif
