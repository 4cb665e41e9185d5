/* Arrays in coarse-grain shared virtual memory (SVM), and access to them by libraries and the
 * host. */
#include <stdlib.h>

#include "engine/opencl/opencl.h"
#include "engine/parts/openblas.h"

static bool make_room(Engine *e) {
    if (e->allocation_count < e->allocation_capacity)
        return true;
    const int room = 2 * e->allocation_capacity + 64;
    ClAllocation *allocations = realloc(e->allocations, (size_t)room * sizeof *allocations);
    if (allocations)
        e->allocations = allocations;
    void **addresses = allocations ? realloc(e->addresses, (size_t)room * sizeof *addresses) : NULL;
    if (!addresses)
        return false;
    e->addresses = addresses;
    e->allocation_capacity = room;
    return true;
}

/* A driver may overcommit memory, and fail only when it is touched. */
Address storage_allocate(Engine *e, int64_t bytes) {
    enum { SMALL = 1 << 20 };
    if ((bytes > SMALL && bytes > engine_free_bytes(e)) || !make_room(e))
        return NULL;
    Address address = clSVMAlloc(e->device.context, CL_MEM_READ_WRITE, (size_t)bytes, 0);
    if (address) {
        e->allocations[e->allocation_count] = (ClAllocation){.address = address, .bytes = bytes};
        e->addresses[e->allocation_count++] = address;
        e->storage_version++;
    }
    return address;
}

/* Returns the allocation that contains the address. */
static ClAllocation *allocation_at(Engine *e, Address address) {
    for (int n = e->allocation_count - 1; n >= 0; n--)
        if ((uintptr_t)address - (uintptr_t)e->allocations[n].address <
            (uintptr_t)e->allocations[n].bytes)
            return &e->allocations[n];
    engine_fail(e, WISP_BAD_INPUT, "storage", "an array was freed, or belongs to another engine");
    return NULL;
}

void storage_release(Engine *e, Address address) {
    ClAllocation *gone = allocation_at(e, address);
    if (!gone)
        return;
    cl_drain(e);
    if (gone->buffer)
        clReleaseMemObject(gone->buffer);
    clSVMFree(e->device.context, gone->address);
    *gone = e->allocations[--e->allocation_count];
    e->addresses[gone - e->allocations] = gone->address;
    e->storage_version++;
}

void storage_zero(Engine *e, Address to, int64_t bytes) {
    static const char zeros[16];
    size_t width = sizeof zeros;
    while (((uintptr_t)to | (uintptr_t)bytes) % width)
        width /= 2;
    CL_CALL(e, clEnqueueSVMMemFill, e->queue, to, zeros, width, (size_t)bytes, 0, NULL, NULL);
}

static void transfer(Engine *e, cl_bool waits, void *to, const void *from, int64_t bytes) {
    CL_CALL(e, clEnqueueSVMMemcpy, e->queue, waits, to, from, (size_t)bytes, 0, NULL, NULL);
}

void storage_copy(Engine *e, Address to, Address from, int64_t bytes) {
    transfer(e, CL_FALSE, to, from, bytes);
}

void storage_upload(Engine *e, Address to, const void *from, int64_t bytes) {
    transfer(e, CL_TRUE, to, from, bytes);
}

void storage_download(Engine *e, void *to, Address from, int64_t bytes) {
    transfer(e, CL_TRUE, to, from, bytes);
}

/* A buffer that is made over a whole allocation uses it as its storage, with no copy. */
ClBufferOffset cl_buffer_of(Engine *e, Array array) {
    ClAllocation *whole = engine_ok(e) ? allocation_at(e, array.view.address) : NULL;
    if (!whole)
        return (ClBufferOffset){0};
    const int64_t offset = array.view.address - whole->address;
    cl_int status = CL_SUCCESS;
    if (!whole->buffer)
        whole->buffer = clCreateBuffer(e->device.context, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR,
                                       (size_t)whole->bytes, whole->address, &status);
    cl_check(e, "clCreateBuffer", status);
    ENGINE_REQUIRE(e, offset % array.size == 0 && offset / array.size + array.count <= INT32_MAX,
                   "OpenCL's libraries need whole elements, within the first 2³¹ of their array");
    return (ClBufferOffset){whole->buffer, (size_t)(offset / array.size)};
}

/* Maps the whole allocation, and only once: two arrays in it may overlap, but two mappings may
 * not. */
bool host_borrow(Engine *e, Array array) {
    ClAllocation *whole = engine_ok(e) ? allocation_at(e, array.view.address) : NULL;
    if (whole && !whole->is_mapped)
        whole->is_mapped =
            CL_CALL(e, clEnqueueSVMMap, e->queue, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE,
                    whole->address, (size_t)whole->bytes, 0, NULL, NULL);
    return engine_ok(e);
}

void host_return(Engine *e) {
    for (int n = 0; n < e->allocation_count; n++) {
        ClAllocation *whole = &e->allocations[n];
        if (whole->is_mapped)
            cl_check(e, "clEnqueueSVMUnmap",
                     clEnqueueSVMUnmap(e->queue, whole->address, 0, NULL, NULL));
        whole->is_mapped = false;
    }
}

int host_threads(const Engine *e) {
    return e->threads;
}
