/* Arrays in device memory, and double-buffered transfers through pinned memory. */
#include "engine/cuda/gpu.h"

Address storage_allocate(Engine *e, int64_t bytes) {
    void *address = NULL;
    const bool is_unified = e->state.has_unified_memory;
    if (is_unified && bytes > engine_free_bytes(e)) /* the driver would overcommit */
        return NULL;
    const cudaError_t status = !gpu_enter(e) ? cudaSuccess
                               : is_unified
                                   ? cudaMallocManaged(&address, (size_t)bytes, cudaMemAttachGlobal)
                                   : cudaMalloc(&address, (size_t)bytes);
    gpu_leave(e, true);
    if (status == cudaErrorMemoryAllocation) {
        cudaGetLastError(); /* clears the error, which a library would mistake for its own */
        return NULL;
    }
    return gpu_check(e, is_unified ? "cudaMallocManaged" : "cudaMalloc", status) ? address : NULL;
}

void storage_release(Engine *e, Address address) {
    gpu_drain(e);
    GPU_ALWAYS(e, "cudaFree", cudaFree(address));
}

void storage_zero(Engine *e, Address to, int64_t bytes) {
    GPU_CALL(e, cudaMemsetAsync, to, 0, (size_t)bytes, e->stream);
}

void storage_copy(Engine *e, Address to, Address from, int64_t bytes) {
    GPU_CALL(e, cudaMemcpyAsync, to, from, (size_t)bytes, cudaMemcpyDeviceToDevice, e->stream);
}

static GpuStagingBuffer *next_stage(Engine *e) {
    e->next_stage ^= 1;
    return &e->stages[e->next_stage];
}

static size_t part_at(int64_t done, int64_t bytes) {
    return (size_t)(bytes - done < GPU_STAGE_BYTES ? bytes - done : GPU_STAGE_BYTES);
}

static void start_transfer(Engine *e, GpuStagingBuffer *stage, void *to, const void *from,
                           size_t bytes, enum cudaMemcpyKind kind) {
    GPU_CALL(e, cudaMemcpyAsync, to, from, bytes, kind, e->stream);
    stage->busy = GPU_CALL(e, cudaEventRecord, stage->used, e->stream);
}

/* Waits until the host may use the staging buffer. Returns false if the engine has failed. */
static bool await(Engine *e, GpuStagingBuffer *stage) {
    if (stage->busy)
        GPU_CALL(e, cudaEventSynchronize, stage->used);
    stage->busy = false;
    return engine_ok(e);
}

void storage_upload(Engine *e, Address to, const void *from, int64_t bytes) {
    for (int64_t done = 0; done < bytes; done += GPU_STAGE_BYTES) {
        GpuStagingBuffer *stage = next_stage(e);
        if (!await(e, stage))
            return;
        memcpy(stage->memory, (const char *)from + done, part_at(done, bytes));
        start_transfer(e, stage, to + done, stage->memory, part_at(done, bytes),
                       cudaMemcpyHostToDevice);
    }
}

/* Starts downloading the next chunk. The stream orders it after any upload that still reads the
 * buffer. */
static GpuStagingBuffer *request(Engine *e, Address from, int64_t done, int64_t bytes) {
    if (done >= bytes)
        return NULL;
    GpuStagingBuffer *stage = next_stage(e);
    start_transfer(e, stage, stage->memory, from + done, part_at(done, bytes),
                   cudaMemcpyDeviceToHost);
    return stage;
}

void storage_download(Engine *e, void *to, Address from, int64_t bytes) {
    GpuStagingBuffer *arriving = request(e, from, 0, bytes);
    for (int64_t done = 0; arriving; done += GPU_STAGE_BYTES) {
        GpuStagingBuffer *stage = arriving;
        arriving = request(e, from, done + GPU_STAGE_BYTES, bytes);
        if (!await(e, stage))
            return;
        memcpy((char *)to + done, stage->memory, part_at(done, bytes));
    }
}
