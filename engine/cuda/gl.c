/* CUDA–OpenGL interop: maps OpenGL buffers as device memory. */
#include "engine/gl.h"

#include <stdlib.h>

#include "engine/cuda/gpu.h"

struct WispGlBuffer {
    const Engine *owner;
    cudaGraphicsResource_t resource;
};

/* Interop can be refused, as when OpenGL runs on another card, in software, or under WSL. So a
 * failure does not fail the engine. A real device fault is not lost, since every later call reports
 * it too. */
static bool check_interop(const char *call, cudaError_t status, WispError *error) {
    if (status == cudaSuccess)
        return true;
    cudaGetLastError(); /* clears the error, which a library would mistake for its own */
    return error_set(error, WISP_UNAVAILABLE,
                     "%s: CUDA cannot write into this OpenGL's buffers: %s (status %d)", call,
                     cudaGetErrorString(status), (int)status);
}

#define INTEROP_CALL(error, function, ...) \
    gpu_leave(e, (gpu_enter(e), check_interop(#function, function(__VA_ARGS__), error)))

bool gl_buffer_offered(void) {
    return true;
}

WispGlBuffer *gl_buffer_share(Engine *e, unsigned name, WispError *error) {
    WispGlBuffer *buffer =
        error_pass(error, engine_error(e)) ? error_calloc(error, 1, sizeof *buffer) : NULL;
    if (!buffer || !INTEROP_CALL(error, cudaGraphicsGLRegisterBuffer, &buffer->resource, name,
                                 cudaGraphicsRegisterFlagsWriteDiscard)) {
        free(buffer);
        return NULL;
    }
    buffer->owner = e;
    return buffer;
}

void gl_buffer_release(Engine *e, WispGlBuffer *buffer) {
    gpu_drain(e);
    INTEROP_CALL(&(WispError){0}, cudaGraphicsUnregisterResource, buffer->resource);
    free(buffer);
}

bool gl_buffer_map(Engine *e, WispGlBuffer *buffer, Array *bytes, WispError *error) {
    if (buffer->owner != e)
        return error_set(error, WISP_BAD_INPUT, "the OpenGL buffer is shared with another engine");
    if (!error_pass(error, engine_error(e)) ||
        !INTEROP_CALL(error, cudaGraphicsMapResources, 1, &buffer->resource, e->stream))
        return false;
    void *address = NULL;
    size_t count = 0;
    if (!INTEROP_CALL(error, cudaGraphicsResourceGetMappedPointer, &address, &count,
                      buffer->resource)) {
        gl_buffer_unmap(e, buffer);
        return false;
    }
    *bytes = (Array){{address}, (int64_t)count, 1};
    return true;
}

/* Unmaps even after a failure. It then waits, because unmapping only orders the current context,
 * and another context may draw. */
void gl_buffer_unmap(Engine *e, WispGlBuffer *buffer) {
    GPU_ALWAYS(e, "cudaGraphicsUnmapResources",
               cudaGraphicsUnmapResources(1, &buffer->resource, e->stream));
    engine_synchronize(e);
}
