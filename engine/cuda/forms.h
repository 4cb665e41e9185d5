/* How a kernel's body becomes a launch on CUDA.
 *
 * A kernel header is compiled twice. As CUDA, each body becomes a __global__ function for each of
 * its tags, and one C function that names them. As C, it becomes a call that launches one. */
#ifndef WISP_ENGINE_CUDA_FORMS_H
#define WISP_ENGINE_CUDA_FORMS_H

enum { GPU_BLOCK = 256 }; /* threads */

/* A box, and the shape of a thread block: 2^shift threads along each axis. */
typedef struct {
    int low[3];
    unsigned length[3];
    int shift[3];
    unsigned planes; /* that each block takes */
} GpuLaunchBox;

/* The tag of a reduction's second pass. */
enum { GPU_JOIN = -1 };

#ifndef __cplusplus
#include "engine/engine.h"

typedef struct {
    const char *name;
    int tags;
    const void *(*entry)(int tag);
} GpuKernel;

void gpu_map(Engine *e, const GpuKernel *kernel, int tag, const void *args, Box box);
void gpu_reduce(Engine *e, const GpuKernel *kernel, int tag, const void *args, Box box,
                Scalar result);

#define ENGINE_MAP(name, Args)                                                    \
    const void *wisp_kernel_##name(int tag);                                      \
    INLINE void name##_launch(Engine *e, Box box, const Args *args) {             \
        static const GpuKernel kernel = {#name, name##_tags, wisp_kernel_##name}; \
        gpu_map(e, &kernel, name##_tag(args), args, box);                         \
    }

#define ENGINE_REDUCE(name, Args, Type)                                              \
    const void *wisp_kernel_##name(int tag);                                         \
    INLINE void name##_reduce(Engine *e, Scalar result, Box box, const Args *args) { \
        static const GpuKernel kernel = {#name, name##_tags, wisp_kernel_##name};    \
        gpu_reduce(e, &kernel, name##_tag(args), args, box, result);                 \
    }

#else

/* Calls `visit` for this thread's points, in a grid-stride loop along i and j. Adjacent threads
 * take neighbours in i. */
template <class Visit> INLINE void gpu_for_each_point(const GpuLaunchBox &s, Visit visit) {
    const unsigned t = threadIdx.x;
    const unsigned i0 = (blockIdx.x << s.shift[0]) + (t & ((1U << s.shift[0]) - 1));
    const unsigned j0 = (blockIdx.y << s.shift[1]) + ((t >> s.shift[0]) & ((1U << s.shift[1]) - 1));
    const unsigned first = blockIdx.z * s.planes, k0 = first + (t >> (s.shift[0] + s.shift[1]));
    const unsigned end = first + s.planes < s.length[2] ? first + s.planes : s.length[2];
    ROLLED
    for (unsigned k = k0; k < end; k += 1U << s.shift[2])
        ROLLED
    for (unsigned j = j0; j < s.length[1]; j += gridDim.y << s.shift[1])
        ROLLED
    for (unsigned i = i0; i < s.length[0]; i += gridDim.x << s.shift[0])
        visit(point_of(s.low[0] + (int)i, s.low[1] + (int)j, s.low[2] + (int)k));
}

/* Without a minimum block count, ptxas spills a few values to get down to 32 registers. */
#define GPU_KERNEL static __global__ void __launch_bounds__(GPU_BLOCK, 2)
#define GPU_RETURN_ENTRY(name, tag) return kernel_entry(name##_kernel<(tag) % name##_tags>)

#define ENGINE_MAP(name, Args) GPU_MAP(name, Args, GPU_KERNEL)

/* A kernel that casts rays needs more than the 128 registers that two blocks would leave it. */
#define ENGINE_BRANCHING(name, Args) \
    GPU_MAP(name, Args, static __global__ void __launch_bounds__(GPU_BLOCK, 1))

#define GPU_MAP(name, Args, Kernel)                                    \
    template <int tag> Kernel name##_kernel(Args a, GpuLaunchBox s) {  \
        name##_fix_tag(&a, tag);                                       \
        gpu_for_each_point(s, [&](Point at) { name##_body(&a, at); }); \
    }                                                                  \
    extern "C" const void *wisp_kernel_##name(int tag) {               \
        KERNEL_WITH_TAG(name, tag, GPU_RETURN_ENTRY)                   \
        return nullptr;                                                \
    }

/* Each block writes one partial result, and a second launch of one block combines them. */
#define ENGINE_REDUCE(name, Args, Type)                                                            \
    INLINE void name##_finish(Type *result, Type value) {                                          \
        block_reduce<GPU_BLOCK>(result, value,                                                     \
                                [](Type x, Type y) { return name##_combine(x, y); });              \
    }                                                                                              \
    template <int tag> GPU_KERNEL name##_kernel(Args a, GpuLaunchBox s, Type *partials) {          \
        name##_fix_tag(&a, tag);                                                                   \
        Type value = name##_identity();                                                            \
        gpu_for_each_point(s,                                                                      \
                           [&](Point at) { value = name##_combine(value, name##_body(&a, at)); }); \
        const unsigned block = blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z);     \
        name##_finish(partials + block, value);                                                    \
    }                                                                                              \
    GPU_KERNEL name##_join(Type *result, const Type *partials, unsigned count) {                   \
        Type value = name##_identity();                                                            \
        for (unsigned n = threadIdx.x; n < count; n += GPU_BLOCK)                                  \
            value = name##_combine(value, partials[n]);                                            \
        name##_finish(result, value);                                                              \
    }                                                                                              \
    extern "C" const void *wisp_kernel_##name(int tag) {                                           \
        KERNEL_WITH_TAG(name, tag, GPU_RETURN_ENTRY)                                               \
        return kernel_entry(name##_join);                                                          \
    }

#endif
#endif
