/* What the parts of the simulator share. */
#ifndef WISP_TESTS_ENGINE_CUDASIM_SIM_H
#define WISP_TESTS_ENGINE_CUDASIM_SIM_H

#include <cuda_runtime_api.h>

#include <deque>
#include <functional>

#include "tests/engine/cudasim/cudasim.h"

using Work = std::function<void()>;

/* Work waits here until the host waits for it. */
struct CUstream_st {
    int device = 0;
    std::deque<Work> queue = {};
    long done = 0;
};

namespace sim {

extern CudasimCounts counts;
extern int current_device;
extern cudaError_t last_error; /* until cudaGetLastError takes it */

[[noreturn]] void refuse(const char *rule);

/* Begins a call. Gives the status that it is to fail with, or 0. */
int enter(const char *call, int usual_failure);

long setting(const char *variable, long usual);

/* Any object that the program must release. */
template <class Object> Object *create(Object object) {
    counts.alive++;
    return new Object(std::move(object));
}

template <class Object> void destroy(Object *object) {
    counts.alive--;
    delete object;
}

/* Checks a launch, and copies its parameters. */
Work kernel_work(const void *kernel, dim3 grid, dim3 block, void **parameters, size_t shared_bytes);

void enqueue(cudaStream_t stream, Work work);
void finish(cudaStream_t stream); /* runs its work, though the host does not wait */
void require_idle();              /* nothing is waiting on this device */
void open_memory(bool open);      /* device memory faults unless work is running */

/* Device memory that is not the program's allocation. Its addresses fault for good afterwards. */
char *lend(size_t bytes);
void take_back(char *address);

/* The bytes lie in one allocation of the current device. */
void require_device(const void *address, size_t bytes, size_t alignment);
void require_pinned(const void *address, size_t bytes);
void require_host(const void *address);

} // namespace sim

#define REQUIRE(condition, rule) ((condition) ? (void)0 : sim::refuse(rule))

#define CALL(Status, failure)                             \
    if (const int status = sim::enter(__func__, failure)) \
    return static_cast<Status>(status)
#define RUNTIME_CALL CALL(cudaError_t, cudaErrorUnknown)

/* A release that fails still releases. */
#define RELEASE(Status, failure, object)              \
    const int status = sim::enter(__func__, failure); \
    REQUIRE(object, "there is nothing to release");   \
    sim::destroy(object);                             \
    return static_cast<Status>(status)

#endif
