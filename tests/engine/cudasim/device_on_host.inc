/* Goes before a text that NVRTC has accepted, so that the host's compiler can build the same text.
 * A block's threads are coroutines, which meet at its barriers. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

#define __CUDACC_RTC__
#define __global__
#define __device__
#define __forceinline__ inline
#define __launch_bounds__(...)
#define __shared__ static

static struct {
    unsigned x, y, z;
} threadIdx, blockIdx, gridDim;

namespace sim {

enum { THREADS = 256, STACK_BYTES = 1 << 16 };

static ucontext_t scheduler, threads[THREADS];
static void (*run_thread)();
static unsigned waiting;
static int any;

static void resume(unsigned thread) {
    threadIdx.x = thread;
    swapcontext(&scheduler, &threads[thread]);
}

static void start(unsigned thread, char *stacks) {
    getcontext(&threads[thread]);
    threads[thread].uc_stack = {stacks + thread * STACK_BYTES, 0, STACK_BYTES};
    threads[thread].uc_link = &scheduler;
    makecontext(&threads[thread], run_thread, 0);
    resume(thread);
}

/* The last thread goes first, and shows whether the kernel has any barrier. */
static void run_block(char *stacks) {
    waiting = any = 0;
    start(THREADS - 1, stacks);
    const bool has_barriers = waiting;
    for (int thread = THREADS - 2; thread >= 0; thread--)
        has_barriers ? start(thread, stacks) : (threadIdx.x = thread, run_thread());
    for (unsigned round = 0; waiting; round++) {
        if (waiting != THREADS) {
            fputs("cudasim: some threads missed a barrier\n", stderr);
            abort();
        }
        waiting = 0;
        for (unsigned n = 0; n < THREADS; n++)
            resume(round % 2 ? THREADS - 1 - n : n);
    }
}

template <class A, class B> static size_t size_of(void (*)(A, B), int parameter) {
    return parameter == 0 ? sizeof(A) : sizeof(B);
}

template <class A, class B>
static void launch(void (*entry)(A, B), const unsigned grid[3], const void *a, const void *b) {
    static void (*kernel)(A, B);
    static A first;
    static B second;
    kernel = entry;
    memcpy(&first, a, sizeof first);
    memcpy(&second, b, sizeof second);
    run_thread = [] { kernel(first, second); };
    gridDim = {grid[0], grid[1], grid[2]};
    char *stacks = static_cast<char *>(malloc(THREADS * STACK_BYTES));
    for (long block = 1L * grid[0] * grid[1] * grid[2] - 1; block >= 0; block--) {
        blockIdx = {unsigned(block % grid[0]), unsigned(block / grid[0] % grid[1]),
                    unsigned(block / grid[0] / grid[1])};
        run_block(stacks);
    }
    free(stacks);
}

} // namespace sim

static void __syncthreads() {
    sim::waiting++;
    swapcontext(&sim::threads[threadIdx.x], &sim::scheduler);
}

static int __syncthreads_or(int value) {
    sim::any |= value;
    __syncthreads();
    return sim::any;
}

static void __threadfence() {}

static float __int_as_float(int bits) {
    return __builtin_bit_cast(float, bits);
}

static unsigned atomicInc(unsigned *count, unsigned last) {
    const unsigned before = *count;
    *count = before >= last ? 0 : before + 1;
    return before;
}

#define atomicAdd(pointer, bits) __atomic_fetch_add(pointer, bits, __ATOMIC_RELAXED)
#define atomicOr(pointer, bits) __atomic_fetch_or(pointer, bits, __ATOMIC_RELAXED)

/* Goes after the text. */
#define SIM_EXPORT(entry)                                                            \
    extern "C" size_t sim_size_of(int parameter) {                                   \
        return sim::size_of(entry, parameter);                                       \
    }                                                                                \
    extern "C" void sim_launch(const unsigned grid[3], const void *a, const void *b) { \
        sim::launch(entry, grid, a, b);                                              \
    }
