/* Launches: every thread of the real grid runs, blocks and threads in shuffled order. */
#include <algorithm>
#include <map>
#include <numeric>
#include <random>
#include <vector>

#include "tests/engine/cudasim/device.h"
#include "tests/engine/cudasim/sim.h"

uint3 threadIdx, blockIdx;
dim3 gridDim;

static std::map<const void *, sim::Binder> binders;
static std::vector<unsigned> thread_order;
static int arrived;

void sim::add_kernel(const void *kernel, Binder binder, size_t parameter_bytes) {
    REQUIRE(parameter_bytes <= 4096, "a kernel's parameters take over 4 KiB");
    binders[kernel] = binder;
}

bool sim::arrives_last(int threads) {
    REQUIRE(threads == static_cast<int>(thread_order.size()),
            "a reduction was compiled for another size of block");
    arrived = (arrived + 1) % threads;
    return arrived == 0;
}

bool sim::is_last_thread() {
    return threadIdx.x == thread_order.back();
}

void sim::run_threads(const Work &thread) {
    for (const unsigned t : thread_order) {
        threadIdx.x = t;
        thread();
    }
    REQUIRE(arrived == 0, "some threads missed a reduction");
}

static std::vector<unsigned> shuffled(size_t count) {
    static std::minstd_rand random;
    std::vector<unsigned> order(count);
    std::iota(order.begin(), order.end(), 0U);
    std::shuffle(order.begin(), order.end(), random);
    return order;
}

static void run(const Work &thread, dim3 grid, unsigned threads) {
    gridDim = grid;
    thread_order = shuffled(threads);
    for (const unsigned block : shuffled(size_t{grid.x} * grid.y * grid.z)) {
        blockIdx = {block % grid.x, block / grid.x % grid.y, block / grid.x / grid.y};
        sim::run_threads(thread);
    }
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, const void *kernel) {
    RUNTIME_CALL;
    REQUIRE(binders.count(kernel), "that is no kernel");
    *attributes = {};
    return cudaSuccess;
}

Work sim::kernel_work(const void *kernel, dim3 grid, dim3 block, void **parameters,
                      size_t shared_bytes) {
    REQUIRE(binders.count(kernel), "that is no kernel");
    REQUIRE(grid.x >= 1 && grid.y >= 1 && grid.z >= 1 && grid.x <= INT32_MAX && grid.y <= 65535 &&
                grid.z <= 65535 && block.x >= 1 && block.x <= 1024,
            "the grid or the block is outside CUDA's limits");
    REQUIRE(block.y == 1 && block.z == 1 && shared_bytes == 0, "that launch is not simulated");
    return [=, thread = binders[kernel](kernel, parameters)] { run(thread, grid, block.x); };
}

cudaError_t cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **parameters,
                             size_t shared_bytes, cudaStream_t stream) {
    RUNTIME_CALL;
    sim::enqueue(stream, sim::kernel_work(kernel, grid, block, parameters, shared_bytes));
    sim::counts.launches++;
    sim::counts.kernels++;
    return cudaSuccess;
}
