/* How a kernel's body becomes a launch on CUDA.
 *
 * A kernel header is compiled twice. As CUDA, each body becomes a __global__ function for each of
 * its tags, and one C function that names them. As C, it becomes a call that launches one. */
#ifndef WISP_ENGINE_CUDA_FORMS_H
#define WISP_ENGINE_CUDA_FORMS_H

enum { GPU_BLOCK = 256, GPU_STAGED_BLOCK = 1024 }; /* threads */

/* A box, and the shape of a thread block: 2^shift threads along each axis. */
typedef struct {
    int low[3];
    unsigned length[3];
    int shift[3];
    unsigned planes; /* that each block takes */

    /* Of a reduction: its result, those of the blocks, and how many blocks have finished. */
    Address result, partials, arrivals;
} GpuLaunchBox;

#ifndef __cplusplus
#include "engine/engine.h"

typedef struct {
    const char *name;
    int tags, args_bytes;
    const void *(*entry)(int tag);
    struct CUfunc_st *loaded; /* in its place, if the kernel was compiled at run time */
} GpuKernel;

void gpu_map(Engine *e, const GpuKernel *kernel, int tag, const void *args, Box box);
void gpu_stages(Engine *e, const GpuKernel *kernel, int tag, const void *args, Box box);
void gpu_reduce(Engine *e, const GpuKernel *kernel, int tag, const void *args, Box box,
                Scalar result);

#define GPU_KERNEL_OF(name, Args) \
    { #name, name##_tags, sizeof(Args), KERNEL_SYMBOL(name), 0 }

#define GPU_LAUNCH_BY(function, name, Args)                           \
    const void *KERNEL_SYMBOL(name)(int tag);                         \
    INLINE void name##_launch(Engine *e, Box box, const Args *args) { \
        static const GpuKernel kernel = GPU_KERNEL_OF(name, Args);    \
        function(e, &kernel, name##_tag(args), args, box);            \
    }

#define ENGINE_MAP(name, Args) GPU_LAUNCH_BY(gpu_map, name, Args)
#define ENGINE_STAGED(name, Args) GPU_LAUNCH_BY(gpu_stages, name, Args)

#define ENGINE_REDUCE(name, Args, Type)                                              \
    const void *KERNEL_SYMBOL(name)(int tag);                                        \
    INLINE void name##_reduce(Engine *e, Scalar result, Box box, const Args *args) { \
        static const GpuKernel kernel = GPU_KERNEL_OF(name, Args);                   \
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

/* Each block writes one partial result. The last block to finish combines them, in a fixed order.
 */
template <class Type, class Combine>
INLINE void gpu_reduce_blocks(const GpuLaunchBox &s, Type value, Type identity, Combine combine) {
    Type *partials = reinterpret_cast<Type *>(s.partials);
    const unsigned blocks = gridDim.x * gridDim.y * gridDim.z;
    const unsigned block = blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z);
    block_reduce<GPU_BLOCK>(partials + block, value, combine);
    in_last_block(reinterpret_cast<unsigned *>(s.arrivals), blocks, [&] {
        Type total = identity;
        ROLLED
        for (unsigned n = threadIdx.x; n < blocks; n += GPU_BLOCK)
            total = combine(total, partials[n]);
        block_reduce<GPU_BLOCK>(reinterpret_cast<Type *>(s.result), total, combine);
    });
}

template <class Visit> INLINE void gpu_for_each_stage(const GpuLaunchBox &s, Visit visit) {
    in_stages(s.length[2], [&](unsigned k) {
        ROLLED
        for (unsigned j = 0; j < s.length[1]; j++)
            ROLLED
        for (unsigned i = threadIdx.x; i < s.length[0]; i += GPU_STAGED_BLOCK)
            visit(point_of(s.low[0] + (int)i, s.low[1] + (int)j, s.low[2] + (int)k));
    });
}

#ifdef WISP_RUNTIME /* compiler.c adds the one __global__ function */
#define GPU_KERNEL(name, Args, threads, blocks, ...)    \
    INLINE void name##_kernel(Args a, GpuLaunchBox s) { \
        __VA_ARGS__;                                    \
    }
#else
#define GPU_RETURN_ENTRY(name, tag) return kernel_entry(name##_kernel<(tag) % name##_tags>)

/* `blocks` of that many threads are to fit a multiprocessor. Without such a count, ptxas spills a
 * few values to get down to 32 registers. */
#define GPU_KERNEL(name, Args, threads, blocks, ...)          \
    template <int tag>                                        \
    static __global__ void __launch_bounds__(threads, blocks) \
        name##_kernel(Args a, GpuLaunchBox s) {               \
        name##_fix_tag(&a, tag);                              \
        __VA_ARGS__;                                          \
    }                                                         \
    extern "C" const void *KERNEL_SYMBOL(name)(int tag) {     \
        KERNEL_WITH_TAG(name, tag, GPU_RETURN_ENTRY)          \
        return nullptr;                                       \
    }
#endif

#define GPU_MAP(name, Args, threads, blocks, for_each) \
    GPU_KERNEL(name, Args, threads, blocks, for_each(s, [&](Point at) { name##_body(&a, at); }))

#define ENGINE_MAP(name, Args) GPU_MAP(name, Args, GPU_BLOCK, 2, gpu_for_each_point)
#define ENGINE_STAGED(name, Args) GPU_MAP(name, Args, GPU_STAGED_BLOCK, 1, gpu_for_each_stage)

/* A kernel that casts rays needs more than the 128 registers that two blocks would leave it. */
#define ENGINE_BRANCHING(name, Args) GPU_MAP(name, Args, GPU_BLOCK, 1, gpu_for_each_point)

#define ENGINE_REDUCE(name, Args, Type)                                                           \
    INLINE void name##_reduce(const Args *a, const GpuLaunchBox &s) {                             \
        Type value = name##_identity();                                                           \
        gpu_for_each_point(s,                                                                     \
                           [&](Point at) { value = name##_combine(value, name##_body(a, at)); }); \
        gpu_reduce_blocks(s, value, name##_identity(),                                            \
                          [](Type x, Type y) { return name##_combine(x, y); });                   \
    }                                                                                             \
    GPU_KERNEL(name, Args, GPU_BLOCK, 2, name##_reduce(&a, s))

#endif
#endif
