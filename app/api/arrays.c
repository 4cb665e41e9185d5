/* The calls of wisp.h on an engine's memory, kernels and operators, which forward to its module. */
#include "app/api/arguments.h"
#include "app/api/objects.h"

static Runtime *runtime_of(const char *call, WispEngine *engine, WispError *error) {
    if (!check_not_null(call, "engine", engine, error))
        return NULL;
    if (!engine->runtime)
        engine->runtime = engine->module->runtime_create(engine->e, error);
    return engine->runtime;
}

#define HAS_RUNTIME(engine, error) runtime_of(__func__, engine, error)

static bool check_transfer(const char *call, WispAddress address, const void *host, int64_t bytes,
                           WispError *error) {
    return bytes == 0 || (bytes > 0 && address && host) ||
           error_set(error, WISP_BAD_INPUT, "%s: it needs two addresses, and a size of 0 or more",
                     call);
}

WispMemoryInfo wisp_memory_info(const WispEngine *engine) {
    return engine->module->runtime_describe(engine->e);
}

WispAddress wisp_memory_allocate(WispEngine *engine, int64_t bytes, WispError *error) {
    return HAS_RUNTIME(engine, error)
               ? engine->module->runtime_allocate(engine->runtime, bytes, error)
               : 0;
}

void wisp_memory_free(WispEngine *engine, WispAddress address, int64_t bytes) {
    if (engine && engine->runtime && address)
        engine->module->runtime_free(engine->runtime, address, bytes);
}

void wisp_memory_trim(WispEngine *engine) {
    if (engine && engine->runtime)
        engine->module->runtime_trim(engine->runtime);
}

bool wisp_memory_upload(WispEngine *engine, WispAddress to, const void *from, int64_t bytes,
                        WispError *error) {
    return HAS_RUNTIME(engine, error) && check_transfer(__func__, to, from, bytes, error) &&
           engine->module->runtime_upload(engine->runtime, to, from, bytes, error);
}

bool wisp_memory_download(WispEngine *engine, void *to, WispAddress from, int64_t bytes,
                          WispError *error) {
    return HAS_RUNTIME(engine, error) && check_transfer(__func__, from, to, bytes, error) &&
           engine->module->runtime_download(engine->runtime, to, from, bytes, error);
}

bool wisp_engine_synchronize(WispEngine *engine, WispError *error) {
    return HAS_RUNTIME(engine, error) &&
           engine->module->runtime_synchronize(engine->runtime, error);
}

bool wisp_engine_recover(WispEngine *engine) {
    return engine && engine->module->runtime_recover(engine->e);
}

WispKernel *wisp_kernel_compile(WispEngine *engine, const WispKernelSource *source,
                                WispError *error) {
    return HAS_RUNTIME(engine, error) && NOT_NULL(source, error)
               ? engine->module->runtime_compile(engine->runtime, source, error)
               : NULL;
}

bool wisp_kernel_launch(WispEngine *engine, const WispKernel *kernel, const WispBox *box,
                        const void *arguments, WispAddress result, WispError *error) {
    return HAS_RUNTIME(engine, error) && NOT_NULL(kernel, error) && NOT_NULL(box, error) &&
           engine->module->runtime_launch(engine->runtime, kernel, box, arguments, result, error);
}

bool wisp_array_multiply(WispEngine *engine, const WispArray *C, const WispArray *A,
                         const WispArray *B, WispError *error) {
    return HAS_RUNTIME(engine, error) && NOT_NULL(C, error) && NOT_NULL(A, error) &&
           NOT_NULL(B, error) && engine->module->runtime_multiply(engine->runtime, C, A, B, error);
}

bool wisp_array_transform(WispEngine *engine, WispAddress to, WispAddress from,
                          const WispTransform *transform, WispError *error) {
    return HAS_RUNTIME(engine, error) && NOT_NULL(transform, error) && NOT_ZERO(to, error) &&
           NOT_ZERO(from, error) &&
           engine->module->runtime_transform(engine->runtime, to, from, transform, error);
}

bool wisp_operator_solve(WispEngine *engine, const WispOperator *A,
                         const WispOperator *preconditioner, WispAddress X, const WispArray *B,
                         const WispSolveOptions *options, WispSolveResult *result,
                         WispError *error) {
    return NOT_NULL(engine, error) && NOT_NULL(A, error) && NOT_NULL(B, error) &&
           NOT_NULL(options, error) && NOT_NULL(result, error) &&
           engine->module->resident_solve(engine->e, A, preconditioner, X, B, options, result,
                                          error);
}

bool wisp_operator_eigenpairs(WispEngine *engine, const WispOperator *A, WispWhich which,
                              const WispPowerOptions *options, WispPowerResult *result,
                              WispError *error) {
    return NOT_NULL(engine, error) && NOT_NULL(A, error) && NOT_NULL(options, error) &&
           NOT_NULL(result, error) &&
           engine->module->spectrum_of_operator(engine->e, A, which, options, result, error);
}
