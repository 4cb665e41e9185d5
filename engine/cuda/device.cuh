/* The code that only nvcc and NVRTC can compile. The simulator in tests/ replaces this one file. */
#ifndef WISP_ENGINE_CUDA_DEVICE_CUH
#define WISP_ENGINE_CUDA_DEVICE_CUH

#ifndef __CUDACC_RTC__
#include <cub/block/block_reduce.cuh>
#endif

#define UNROLL _Pragma("unroll")
#define ROLLED _Pragma("unroll 1")

#define ATOMIC_ADD(pointer, bits) atomicAdd(reinterpret_cast<unsigned long long *>(pointer), bits)
#define ATOMIC_OR(pointer, bits) atomicOr(reinterpret_cast<unsigned long long *>(pointer), bits)

/* The pointer by which cudaLaunchKernel identifies a kernel. */
template <class... Parameters> static const void *kernel_entry(void (*kernel)(Parameters...)) {
    return reinterpret_cast<const void *>(kernel);
}

/* Combines the values of all the block's threads, in a fixed order, into `result`. */
template <int threads, class Type, class Combine>
static __device__ __forceinline__ void block_reduce(Type *result, Type value, Combine combine) {
#ifdef __CUDACC_RTC__ /* CUB's headers need not be installed where wisp runs */
    __shared__ Type values[threads];
    values[threadIdx.x] = value;
    for (unsigned half = threads / 2; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half)
            values[threadIdx.x] = value = combine(value, values[threadIdx.x + half]);
    }
    const Type total = value;
#else
    using Reduction = cub::BlockReduce<Type, threads>;
    __shared__ typename Reduction::TempStorage storage;
    const Type total = Reduction(storage).Reduce(value, combine);
#endif
    if (threadIdx.x == 0)
        *result = total;
}

/* Runs `rest` in all threads of the block that arrives last, which sees what thread 0 of each block
 * wrote before. The count of arrivals wraps to zero for the next launch. */
template <class Rest>
static __device__ __forceinline__ void in_last_block(unsigned *arrivals, unsigned blocks,
                                                     Rest rest) {
    bool is_last = false;
    if (threadIdx.x == 0) {
        __threadfence();
        is_last = atomicInc(arrivals, blocks - 1) == blocks - 1;
        __threadfence();
    }
    if (__syncthreads_or(is_last))
        rest();
}

/* Runs stage(0), stage(1), … in all threads of the block, with a barrier after each. */
template <class Stage>
static __device__ __forceinline__ void in_stages(unsigned count, Stage stage) {
    ROLLED
    for (unsigned n = 0; n < count; n++) {
        stage(n);
        __syncthreads();
    }
}

#endif
