/* Streams and events. Work runs only when the host waits, and only as far as it waits. */
#include <chrono>
#include <set>

#include "tests/engine/cudasim/sim.h"

struct CUevent_st {
    bool timed = false;
    cudaStream_t stream = nullptr;
    long position = 0; /* it has happened when the stream has done this much */
    std::chrono::steady_clock::time_point time = {};
};

static std::set<cudaStream_t> streams;

static long end_of(cudaStream_t stream) {
    return stream->done + static_cast<long>(stream->queue.size());
}

static void advance(cudaStream_t stream, long position, bool is_lost) {
    if (stream->done >= position)
        return;
    sim::open_memory(true);
    for (; stream->done < position; stream->done++, stream->queue.pop_front())
        if (!is_lost)
            stream->queue.front()();
    sim::open_memory(false);
}

/* A wait that fails loses all the work, as a fault on a device does. */
static cudaError_t wait(const char *call, cudaStream_t stream, long position) {
    const int status = sim::enter(call, cudaErrorIllegalAddress);
    REQUIRE(streams.count(stream), "there is no such stream, or the event was never recorded");
    sim::counts.waits++;
    advance(stream, status ? end_of(stream) : position, status != 0);
    return static_cast<cudaError_t>(status);
}

void sim::enqueue(cudaStream_t stream, Work work) {
    REQUIRE(streams.count(stream), "work must go to the engine's own stream");
    REQUIRE(stream->device == current_device, "the stream's device is not the current one");
    stream->queue.push_back(std::move(work));
}

void sim::finish(cudaStream_t stream) {
    REQUIRE(streams.count(stream), "work must go to the engine's own stream");
    advance(stream, end_of(stream), false);
}

/* With several streams, whose work uses an allocation is not known. */
void sim::require_idle() {
    REQUIRE(streams.size() != 1 || (*streams.begin())->queue.empty(), "work may still be using it");
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned) {
    RUNTIME_CALL;
    streams.insert(*stream = sim::create(CUstream_st{sim::current_device}));
    return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    streams.erase(stream);
    RELEASE(cudaError_t, cudaErrorUnknown, stream);
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    return wait(__func__, stream, end_of(stream));
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags) {
    RUNTIME_CALL;
    *event = sim::create(CUevent_st{!(flags & cudaEventDisableTiming)});
    return cudaSuccess;
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
    RELEASE(cudaError_t, cudaErrorUnknown, event);
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    RUNTIME_CALL;
    sim::enqueue(stream, [=] { event->time = std::chrono::steady_clock::now(); });
    event->stream = stream;
    event->position = end_of(stream);
    return cudaSuccess;
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
    return wait(__func__, event->stream, event->position);
}

cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t end) {
    RUNTIME_CALL;
    for (cudaEvent_t event : {start, end})
        REQUIRE(event->timed && event->stream && event->stream->done >= event->position,
                "an event keeps no time, or has not happened yet");
    *milliseconds = std::chrono::duration<float, std::milli>(end->time - start->time).count();
    return cudaSuccess;
}
