/* Stands in for engine/cuda/device.cuh. A block's threads run one after another. */
#ifndef WISP_TESTS_ENGINE_CUDASIM_DEVICE_H
#define WISP_TESTS_ENGINE_CUDASIM_DEVICE_H

#include <vector_types.h>

#include <functional>
#include <utility>

#undef __forceinline__
#undef __launch_bounds__
// NOLINTBEGIN(bugprone-reserved-identifier): the names are CUDA's
#define __forceinline__ inline __attribute__((always_inline))
#define __launch_bounds__(threads, blocks)
// NOLINTEND(bugprone-reserved-identifier)
#define SUBROUTINE static __attribute__((noinline, unused))
#define UNROLL
#define ROLLED
#define ATOMIC_ADD(pointer, bits) __atomic_fetch_add(pointer, bits, __ATOMIC_RELAXED)
#define ATOMIC_OR(pointer, bits) (*(pointer) |= (bits))

extern uint3 threadIdx, blockIdx;
extern dim3 gridDim;

namespace sim {

/* Copies a launch's parameters, and gives what each of its threads runs. */
using Binder = std::function<void()> (*)(const void *kernel, void **parameters);

void add_kernel(const void *kernel, Binder binder, size_t parameter_bytes);

/* Whether this is the last of the block's `threads` to arrive at its reduction. */
bool arrives_last(int threads);

/* A barrier as a kernel's last act. The thread that runs last then runs what follows it, for each
 * thread of the block. */
bool is_last_thread();
void run_threads(const std::function<void()> &thread);

template <class... P, size_t... n>
std::function<void()> bind(const void *kernel, void **parameters, std::index_sequence<n...>) {
    return std::bind(reinterpret_cast<void (*)(P...)>(const_cast<void *>(kernel)),
                     *static_cast<P *>(parameters[n])...);
}

} // namespace sim

template <class... P> static const void *kernel_entry(void (*kernel)(P...)) {
    const void *entry = reinterpret_cast<const void *>(kernel);
    const sim::Binder binder = [](const void *function, void **parameters) {
        return sim::bind<P...>(function, parameters, std::index_sequence_for<P...>());
    };
    sim::add_kernel(entry, binder, (sizeof(P) + ...));
    return entry;
}

template <int threads, class Type, class Combine>
static void block_reduce(Type *result, Type value, Combine combine) {
    static Type values[threads];
    values[threadIdx.x] = value;
    if (!sim::arrives_last(threads))
        return;
    for (int half = threads / 2; half > 0; half /= 2)
        for (int n = 0; n < half; n++)
            values[n] = combine(values[n], values[n + half]);
    *result = values[0];
}

template <class Rest> static void in_last_block(unsigned *arrivals, unsigned blocks, Rest rest) {
    if (!sim::is_last_thread() || ++*arrivals < blocks)
        return;
    *arrivals = 0;
    sim::run_threads(rest);
}

template <class Stage> static void in_stages(unsigned count, Stage stage) {
    for (unsigned n = 0; n < count && sim::is_last_thread(); n++)
        sim::run_threads([&] { stage(n); });
}

#endif
