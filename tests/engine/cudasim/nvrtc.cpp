/* NVRTC, and the driver's modules. The real NVRTC compiles each text for the card, which needs no
 * GPU. The image that is handed out is the same text, compiled for the host. */
#include <cuda.h>
#include <dlfcn.h>
#include <nvrtc.h>

#include <cstring>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <string>
#include <vector>

#include "tests/engine/cudasim/sim.h"

extern "C" {
#include "base/memory_library.h"
}

#define NVRTC_CALL CALL(nvrtcResult, NVRTC_ERROR_INTERNAL_ERROR)
#define DRIVER_CALL CALL(CUresult, CUDA_ERROR_UNKNOWN)
#define REAL(function) reinterpret_cast<decltype(function) *>(real_function(#function))

struct _nvrtcProgram { // NOLINT(bugprone-reserved-identifier): the name is NVRTC's
    nvrtcProgram real;
    std::string text, image;
};

struct CUfunc_st {
    size_t (*size_of)(int parameter);
    void (*launch)(const unsigned grid[3], const void *first, const void *second);
    int device;
};

struct CUmod_st {
    void *library;
    CUfunc_st entry;
};

static void *real_function(const char *name) {
    static void *const library = dlopen(SIM_NVRTC, RTLD_LAZY | RTLD_LOCAL);
    REQUIRE(library, "the toolkit's NVRTC does not load");
    return dlsym(library, name);
}

/* The library's size, and then the library. */
static std::string host_image(const std::string &text) {
    std::string folder = std::filesystem::temp_directory_path() / "cudasim-XXXXXX";
    REQUIRE(mkdtemp(folder.data()) && folder.find('\'') == std::string::npos,
            "there is no temporary folder");
    std::ofstream(folder + "/kernel.cpp") << "#include \"" SIM_DEVICE_ON_HOST "\"\n"
                                          << text << "SIM_EXPORT(entry)\n";
    const std::string command =
        "cd '" + folder + "' && '" SIM_COMPILER "' -w -shared -fPIC kernel.cpp";
    REQUIRE(system(command.c_str()) == 0, // NOLINT(cert-env33-c)
            "the host's compiler refuses what NVRTC has accepted");
    std::ifstream file(folder + "/a.out", std::ios::binary);
    const std::string library(std::istreambuf_iterator<char>(file), {});
    std::filesystem::remove_all(folder);
    const size_t bytes = library.size();
    return std::string(reinterpret_cast<const char *>(&bytes), sizeof bytes) + library;
}

nvrtcResult nvrtcGetNumSupportedArchs(int *count) {
    NVRTC_CALL;
    return REAL(nvrtcGetNumSupportedArchs)(count);
}

nvrtcResult nvrtcGetSupportedArchs(int *known) {
    NVRTC_CALL;
    return REAL(nvrtcGetSupportedArchs)(known);
}

nvrtcResult nvrtcCreateProgram(nvrtcProgram *program, const char *text, const char *name, int count,
                               const char *const *headers, const char *const *names) {
    NVRTC_CALL;
    *program = sim::create(_nvrtcProgram{nullptr, text, ""});
    return REAL(nvrtcCreateProgram)(&(*program)->real, text, name, count, headers, names);
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram *program) {
    REAL(nvrtcDestroyProgram)(&(*program)->real);
    RELEASE(nvrtcResult, NVRTC_ERROR_INTERNAL_ERROR, *program);
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int count, const char *const *options) {
    const nvrtcResult status = REAL(nvrtcCompileProgram)(program->real, count, options);
    if (status == NVRTC_SUCCESS)
        program->image = host_image(program->text);
    return status;
}

nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram program, size_t *bytes) {
    NVRTC_CALL;
    return REAL(nvrtcGetProgramLogSize)(program->real, bytes);
}

nvrtcResult nvrtcGetProgramLog(nvrtcProgram program, char *log) {
    NVRTC_CALL;
    return REAL(nvrtcGetProgramLog)(program->real, log);
}

#define IMAGE(kind)                                                                  \
    nvrtcResult nvrtcGet##kind##Size(nvrtcProgram program, size_t *bytes) {          \
        NVRTC_CALL;                                                                  \
        REQUIRE(REAL(nvrtcGet##kind##Size)(program->real, bytes) == 0 && *bytes > 1, \
                "NVRTC has made no " #kind);                                         \
        *bytes = program->image.size();                                              \
        return NVRTC_SUCCESS;                                                        \
    }                                                                                \
    nvrtcResult nvrtcGet##kind(nvrtcProgram program, char *image) {                  \
        NVRTC_CALL;                                                                  \
        program->image.copy(image, program->image.size());                           \
        return NVRTC_SUCCESS;                                                        \
    }

IMAGE(CUBIN)
IMAGE(PTX)

static void require_context() {
    CUcontext context;
    cuCtxGetCurrent(&context);
    REQUIRE(context, "the driver's calls need a current context");
}

CUresult cuModuleLoadData(CUmodule *module, const void *image) {
    DRIVER_CALL;
    require_context();
    size_t bytes;
    memcpy(&bytes, image, sizeof bytes);
    WispError error = {};
    void *library =
        memory_library_open(static_cast<const char *>(image) + sizeof bytes, bytes, &error);
    REQUIRE(library, error.message);
    const CUfunc_st entry = {
        reinterpret_cast<decltype(CUfunc_st::size_of)>(dlsym(library, "sim_size_of")),
        reinterpret_cast<decltype(CUfunc_st::launch)>(dlsym(library, "sim_launch")),
        sim::current_device};
    *module = sim::create(CUmod_st{library, entry});
    return CUDA_SUCCESS;
}

CUresult cuModuleUnload(CUmodule module) {
    require_context();
    sim::require_idle();
    dlclose(module->library);
    RELEASE(CUresult, CUDA_ERROR_UNKNOWN, module);
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) {
    DRIVER_CALL;
    REQUIRE(dlsym(module->library, name), "the module has no such function");
    *function = &module->entry;
    return CUDA_SUCCESS;
}

CUresult cuLaunchKernel(CUfunction f, unsigned x, unsigned y, unsigned z, unsigned threads,
                        unsigned threads_y, unsigned threads_z, unsigned shared_bytes,
                        CUstream stream, void **parameters, void **extra) {
    DRIVER_CALL;
    require_context();
    REQUIRE(f->device == sim::current_device, "the function belongs to another device");
    REQUIRE(x >= 1 && y >= 1 && z >= 1 && x <= INT32_MAX && y <= 65535 && z <= 65535,
            "the grid is outside CUDA's limits");
    REQUIRE(threads == 256 && threads_y == 1 && threads_z == 1 && shared_bytes == 0 && !extra,
            "that launch is not simulated");
    const auto copy = [&](int n) {
        return std::string(static_cast<const char *>(parameters[n]), f->size_of(n));
    };
    sim::enqueue(stream, [=, first = copy(0), second = copy(1)] {
        const unsigned grid[] = {x, y, z};
        f->launch(grid, first.data(), second.data());
    });
    sim::counts.launches++;
    sim::counts.kernels++;
    return CUDA_SUCCESS;
}
