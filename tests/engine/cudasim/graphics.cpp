/* OpenGL's buffers. A mapping is new device memory, which unmapping copies into the real buffer.
 * OpenGL is found in whichever libraries the program has loaded, so none is linked. */
#include <dlfcn.h>

#include <cstdint>

#include "tests/engine/cudasim/sim.h"

struct cudaGraphicsResource {
    unsigned name;
    int device;
    size_t bytes;
    char *mapping = nullptr;
};

namespace {

enum : unsigned { BUFFER_SIZE = 0x8764, COPY_WRITE_BUFFER = 0x8F37 };

using Finder = void *(*)(const char *);

/* Returns the window system's GetProcAddress function if it has a current context, or else null. */
Finder finder_in(const char *library, const char *current, const char *finder) {
    void *handle = dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
    if (!handle)
        return nullptr;
    const auto context = reinterpret_cast<void *(*)()>(dlsym(handle, current));
    void *found = context && context() ? dlsym(handle, finder) : nullptr;
    dlclose(handle);
    return reinterpret_cast<Finder>(found);
}

Finder current_finder() {
    Finder find = finder_in("libEGL.so.1", "eglGetCurrentContext", "eglGetProcAddress");
    for (const char *library : {"libGLX.so.0", "libGL.so.1"})
        find = find ? find : finder_in(library, "glXGetCurrentContext", "glXGetProcAddressARB");
    REQUIRE(find, "no OpenGL context is current");
    return find;
}

template <class Result = void, class... Arguments>
Result gl(const char *name, Arguments... arguments) {
    return reinterpret_cast<Result (*)(Arguments...)>(current_finder()(name))(arguments...);
}

/* CUDA leaves the context's bindings as they were. */
void with_bound(unsigned name, const Work &work) {
    int before = 0;
    gl("glGetIntegerv", COPY_WRITE_BUFFER, &before);
    gl("glBindBuffer", COPY_WRITE_BUFFER, name);
    work();
    gl("glBindBuffer", COPY_WRITE_BUFFER, static_cast<unsigned>(before));
}

/* 0 if the context has no such buffer. */
size_t bytes_of(unsigned name) {
    int64_t bytes = 0;
    if (gl<unsigned char>("glIsBuffer", name))
        with_bound(name,
                   [&] { gl("glGetBufferParameteri64v", COPY_WRITE_BUFFER, BUFFER_SIZE, &bytes); });
    return static_cast<size_t>(bytes);
}

void require_usable(cudaGraphicsResource_t resource, bool mapped) {
    REQUIRE(resource && resource->device == sim::current_device, "it is not this device's");
    REQUIRE(!resource->mapping == !mapped, mapped ? "it is not mapped" : "it is still mapped");
    REQUIRE(bytes_of(resource->name) == resource->bytes,
            "the current context lacks the buffer, or it was resized while registered");
}

void deliver(cudaGraphicsResource_t resource) {
    sim::open_memory(true);
    with_bound(resource->name, [&] {
        gl("glBufferSubData", COPY_WRITE_BUFFER, intptr_t{0},
           static_cast<intptr_t>(resource->bytes), resource->mapping);
    });
    gl("glFinish");
    sim::open_memory(false);
}

} // namespace

extern "C" cudaError_t cudaGraphicsGLRegisterBuffer(cudaGraphicsResource_t *resource, unsigned name,
                                                    unsigned flags) {
    RUNTIME_CALL;
    REQUIRE(flags == cudaGraphicsRegisterFlagsWriteDiscard, "those flags are not simulated");
    const size_t bytes = bytes_of(name);
    if (bytes == 0)
        return sim::last_error = cudaErrorInvalidValue;
    *resource = sim::create(cudaGraphicsResource{name, sim::current_device, bytes});
    return cudaSuccess;
}

cudaError_t cudaGraphicsUnregisterResource(cudaGraphicsResource_t resource) {
    const int status = sim::enter(__func__, cudaErrorUnknown);
    require_usable(resource, false);
    sim::destroy(resource);
    return static_cast<cudaError_t>(status);
}

cudaError_t cudaGraphicsMapResources(int count, cudaGraphicsResource_t *resources,
                                     cudaStream_t stream) {
    RUNTIME_CALL;
    REQUIRE(count == 1, "only one at a time is simulated");
    require_usable(*resources, false);
    sim::enqueue(stream, [] {});
    (*resources)->mapping = sim::lend((*resources)->bytes);
    return cudaSuccess;
}

cudaError_t cudaGraphicsResourceGetMappedPointer(void **address, size_t *bytes,
                                                 cudaGraphicsResource_t resource) {
    RUNTIME_CALL;
    require_usable(resource, true);
    *address = resource->mapping;
    *bytes = resource->bytes;
    return cudaSuccess;
}

/* One that fails still unmaps. */
cudaError_t cudaGraphicsUnmapResources(int count, cudaGraphicsResource_t *resources,
                                       cudaStream_t stream) {
    const int status = sim::enter(__func__, cudaErrorUnknown);
    REQUIRE(count == 1, "only one at a time is simulated");
    require_usable(*resources, true);
    sim::finish(stream);
    if (!status)
        deliver(*resources);
    sim::take_back((*resources)->mapping);
    (*resources)->mapping = nullptr;
    return static_cast<cudaError_t>(status);
}
