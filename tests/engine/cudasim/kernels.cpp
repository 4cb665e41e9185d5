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
static int block_threads, arrived;

void sim::add_kernel(const void *kernel, Binder binder, size_t parameter_bytes) {
    REQUIRE(parameter_bytes <= 4096, "a kernel's parameters take over 4 KiB");
    binders[kernel] = binder;
}

bool sim::arrives_last(int threads) {
    REQUIRE(threads == block_threads, "a reduction was compiled for another size of block");
    return ++arrived == threads;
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
    block_threads = static_cast<int>(threads);
    const std::vector<unsigned> thread_order = shuffled(threads);
    for (const unsigned block : shuffled(size_t{grid.x} * grid.y * grid.z)) {
        blockIdx = {block % grid.x, block / grid.x % grid.y, block / grid.x / grid.y};
        arrived = 0;
        for (const unsigned t : thread_order) {
            threadIdx.x = t;
            thread();
        }
        REQUIRE(arrived == 0 || arrived == block_threads, "some threads missed a reduction");
    }
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, const void *kernel) {
    RUNTIME_CALL;
    REQUIRE(binders.count(kernel), "that is no kernel");
    *attributes = {};
    return cudaSuccess;
}

cudaError_t cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **parameters,
                             size_t shared_bytes, cudaStream_t stream) {
    RUNTIME_CALL;
    REQUIRE(binders.count(kernel), "that is no kernel");
    REQUIRE(grid.x >= 1 && grid.y >= 1 && grid.z >= 1 && grid.x <= INT32_MAX && grid.y <= 65535 &&
                grid.z <= 65535 && block.x >= 1 && block.x <= 1024,
            "the grid or the block is outside CUDA's limits");
    REQUIRE(block.y == 1 && block.z == 1 && shared_bytes == 0, "that launch is not simulated");
    sim::enqueue(stream,
                 [=, thread = binders[kernel](kernel, parameters)] { run(thread, grid, block.x); });
    sim::counts.launches += !stream->capture;
    return cudaSuccess;
}
