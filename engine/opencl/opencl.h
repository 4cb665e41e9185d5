/* CLEngine: shared virtual memory, one queue, CLBlast, VkFFT, and the host's LAPACK. */
#ifndef WISP_ENGINE_OPENCL_OPENCL_H
#define WISP_ENGINE_OPENCL_OPENCL_H

#define CL_TARGET_OPENCL_VERSION 200
#include <CL/cl.h>

#include "base/text.h"
#include "engine/binding.h"
#include "engine/kernel.h"

enum {
    CL_GROUP = 64, /* work-items: one wavefront of AMD's, and within every device's limit */
    CL_MAX_PARTIALS = 2048, /* groups of a reduction */
    CL_MARKS = 64,
    CL_BUCKETS = 256
};

typedef struct {
    cl_device_id id;
    cl_context context;
    char name[160];
    char driver[512]; /* the versions that identify the compiler, for the cache key */
    bool is_gpu, shares_host_memory, rounds_division;
    int64_t memory_bytes, largest_bytes;
} ClDevice;

typedef struct {
    Address address;
    int64_t bytes;
    cl_mem buffer; /* over the same memory, once a library has needed one */
    bool is_mapped;
} ClAllocation;

/* A kernel with one tag, ready to run. */
typedef struct ClEntry {
    const char *const *source;
    int tag;
    cl_kernel kernel;
    int64_t storage_version; /* when the allocations were last declared to it */
    struct ClEntry *next;
} ClEntry;

/* A marker in the queue. The work after it is attributed to `timer`. */
typedef struct {
    cl_event event;
    int timer;
} ClMark;

struct CLEngine {
    EngineState state;
    ClDevice device;
    cl_command_queue queue;
    int threads;
    Address partials; /* CL_MAX_PARTIALS scalars */

    ClAllocation *allocations;
    void **addresses; /* their addresses, for clSetKernelExecInfo */
    int allocation_count, allocation_capacity;
    int64_t storage_version;

    ClEntry *entries[CL_BUCKETS];

    ClMark marks[CL_MARKS];
    int mark_count;
    double seconds[ENGINE_TIMERS];
};

/* Calls an OpenCL or CLBlast function, unless the engine has failed. Evaluates to
 * engine_ok. */
#define CL_CALL(e, function, ...) \
    (engine_ok(e) ? cl_check(e, CL_NAME(function), function(__VA_ARGS__)) : false)
#define CL_NAME(function) #function

bool cl_check(Engine *e, const char *call, int status);

/* Waits for the queue, even after a failure. Call it before releasing anything that the queue may
 * still use. */
void cl_drain(Engine *e);

/* Fails, with the reason, for a device that lacks what this variant needs. */
bool cl_device_open(ClDevice *device, int index, WispError *error);

/* The buffer that holds an array, and the element at which the array starts in it. */
typedef struct {
    cl_mem buffer;
    size_t first;
} ClBufferOffset;

ClBufferOffset cl_buffer_of(Engine *e, Array array);

/* Returns the compiled kernel for a tag, and compiles it on first use. Returns NULL after a
 * failure. */
ClEntry *cl_entry(Engine *e, const ClKernel *kernel, int tag);

/* The same, but a mistake in the text sets `*log`, which the caller frees, and is no failure. */
ClEntry *cl_entry_or_log(Engine *e, const ClKernel *kernel, int tag, char **log);

void cl_release_entries(Engine *e);

void cl_release_marks(Engine *e);

#endif
