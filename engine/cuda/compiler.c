/* Compiles a kernel at run time with NVRTC, and loads it through the driver. */
#include "engine/runtime/compiler.h"

#include <stdlib.h>

#include "base/kernel_cache.h"
#include "base/text.h"
#include "engine/cuda/gpu.h"

struct Program {
    CUmodule module;
    GpuKernel kernel;
    bool reduces;
};

static const char entry[] = "extern \"C\" __global__ void __launch_bounds__(GPU_BLOCK, 1)\n"
                            "entry(RuntimeArgs a, GpuLaunchBox s) { runtime_kernel(a, s); }\n";

/* The newest architecture that NVRTC knows, of those that the card can run. */
static int target_of(Engine *e) {
    int count = 0, known[256] = {0}, best = 0;
    if (GPU_LIBRARY_CALL(e, nvrtcGetNumSupportedArchs, &count) && count <= COUNT_OF(known) &&
        GPU_LIBRARY_CALL(e, nvrtcGetSupportedArchs, known))
        for (int n = 0; n < count; n++)
            best = known[n] <= e->architecture ? int_max(best, known[n]) : best;
    return best;
}

static void report_log(Engine *e, nvrtcProgram program, WispError *error) {
    size_t bytes = 0;
    char *log = GPU_LIBRARY_CALL(e, nvrtcGetProgramLogSize, program, &bytes)
                    ? error_calloc(error, (int64_t)bytes + 1, 1)
                    : NULL;
    if (log && GPU_LIBRARY_CALL(e, nvrtcGetProgramLog, program, log))
        program_report(error, log);
    free(log);
}

/* Machine code for a card that NVRTC knows, and else PTX, which the driver compiles. */
static unsigned char *image_of(Engine *e, nvrtcProgram program, size_t *bytes, WispError *error) {
    const int target = target_of(e);
    const bool is_native = target == e->architecture;
    char architecture[64];
    text_format(architecture, sizeof architecture, "--gpu-architecture=%s_%d",
                is_native ? "sm" : "compute", target);
    const char *const options[] = {architecture, "--std=c++17", "--disable-warnings",
                                   "--device-as-default-execution-space"};
    __typeof__(nvrtcCompileProgram) *compile = GPU_FUNCTION(e, nvrtcCompileProgram);
    if (!engine_ok(e))
        return NULL;
    if (compile(program, COUNT_OF(options), options) != NVRTC_SUCCESS) {
        report_log(e, program, error);
        return NULL;
    }
    const bool is_sized = is_native ? GPU_LIBRARY_CALL(e, nvrtcGetCUBINSize, program, bytes)
                                    : GPU_LIBRARY_CALL(e, nvrtcGetPTXSize, program, bytes);
    char *image = is_sized ? error_calloc(error, (int64_t)*bytes, 1) : NULL;
    if (image && (is_native ? GPU_LIBRARY_CALL(e, nvrtcGetCUBIN, program, image)
                            : GPU_LIBRARY_CALL(e, nvrtcGetPTX, program, image)))
        return (unsigned char *)image;
    free(image);
    return NULL;
}

static unsigned char *from_source(Engine *e, const char *text, size_t *bytes, WispError *error) {
    char *whole = error_calloc(error, (int64_t)(strlen(text) + sizeof entry), 1);
    if (!whole)
        return NULL;
    memcpy(stpcpy(whole, text), entry, sizeof entry);
    nvrtcProgram program = NULL;
    unsigned char *image = NULL;
    if (GPU_LIBRARY_CALL(e, nvrtcCreateProgram, &program, whole, "language", 0, NULL, NULL)) {
        image = image_of(e, program, bytes, error);
        GPU_FUNCTION(e, nvrtcDestroyProgram)(&program);
    }
    free(whole);
    return image;
}

static void release_program(Engine *e, void *object) {
    const Program *program = object;
    gpu_drain(e);
    if (program->module)
        GPU_RELEASE(e, GPU_FUNCTION(e, cuModuleUnload), program->module);
}

Program *program_compile(Engine *e, Pool *pool, const ProgramSource *source, WispError *error) {
    const char *const parts[] = {source->text, entry, e->name, GPU_NAME_OF(CUDART_VERSION)};
    const CacheKey key = cache_key(parts, COUNT_OF(parts));
    size_t bytes = 0;
    unsigned char *image = cache_load("cuda", key, &bytes);
    if (!image && (image = from_source(e, source->text, &bytes, error)))
        cache_store("cuda", key, image, bytes);
    Program *program = image ? pool_host(e, pool, sizeof *program, release_program) : NULL;
    if (program) {
        *program = (Program){.kernel = {"a kernel", 1, .args_bytes = source->args_bytes},
                             .reduces = source->value_bytes > 0};
        GPU_LIBRARY_CALL(e, cuModuleLoadData, &program->module, image);
        GPU_LIBRARY_CALL(e, cuModuleGetFunction, &program->kernel.loaded, program->module, "entry");
    }
    free(image);
    return engine_ok(e) ? program : NULL;
}

void program_launch(Engine *e, const Program *program, Box box, const void *args, Array result) {
    if (program->reduces)
        gpu_reduce(e, &program->kernel, 0, args, box, (Scalar){result.view.address});
    else
        gpu_map(e, &program->kernel, 0, args, box);
}
