/* Compiles a kernel at its first use. Each kernel and tag is a program of its own, so that a run
 * waits only for those that it launches. */
#include <stdlib.h>

#include "base/embedded.h"
#include "base/kernel_cache.h"
#include "engine/opencl/opencl.h"

extern const EmbeddedFile opencl_sources[];

/* Warnings are off because some drivers print them. The host's compiler has given its own. */
static const char *options_for(const ClDevice *device) {
    return device->rounds_division ? "-cl-std=CL1.2 -w -cl-fp32-correctly-rounded-divide-sqrt"
                                   : "-cl-std=CL1.2 -w";
}

static cl_int build(const ClDevice *device, cl_program program) {
    return clBuildProgram(program, 1, &device->id, options_for(device), NULL, NULL);
}

/* Returns NULL if the program is not cached, or if the driver rejects the binary. */
static cl_kernel from_cache(const ClDevice *device, CacheKey key) {
    size_t bytes = 0;
    unsigned char *binary = cache_load("opencl", key, &bytes);
    cl_program program =
        binary ? clCreateProgramWithBinary(device->context, 1, &device->id, &bytes,
                                           (const unsigned char *[]){binary}, NULL, NULL)
               : NULL;
    free(binary);
    if (!program)
        return NULL;
    cl_kernel kernel =
        build(device, program) == CL_SUCCESS ? clCreateKernel(program, "entry", NULL) : NULL;
    clReleaseProgram(program);
    return kernel;
}

static void into_cache(cl_program program, CacheKey key) {
    size_t bytes = 0;
    if (cache_is_writable("opencl"))
        clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof bytes, &bytes, NULL);
    unsigned char *binary = bytes > 0 ? malloc(bytes) : NULL;
    if (binary &&
        clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL) == CL_SUCCESS)
        cache_store("opencl", key, binary, bytes);
    free(binary);
}

static char *log_of(Engine *e, cl_program program) {
    size_t bytes = 0;
    clGetProgramBuildInfo(program, e->device.id, CL_PROGRAM_BUILD_LOG, 0, NULL, &bytes);
    char *log = error_calloc(&e->state.error, (int64_t)bytes + 1, 1);
    if (log)
        clGetProgramBuildInfo(program, e->device.id, CL_PROGRAM_BUILD_LOG, bytes, log, NULL);
    return log;
}

static cl_kernel from_source(Engine *e, const char *name, const char *texts[3], CacheKey key,
                             char **log) {
    cl_int status = CL_SUCCESS;
    cl_program program = clCreateProgramWithSource(e->device.context, 3, texts, NULL, &status);
    if (!cl_check(e, name, status))
        return NULL;
    cl_kernel kernel = NULL;
    status = build(&e->device, program);
    if (status == CL_BUILD_PROGRAM_FAILURE)
        *log = log_of(e, program);
    else if (cl_check(e, name, status))
        kernel = clCreateKernel(program, "entry", &status);
    if (!*log && cl_check(e, name, status))
        into_cache(program, key);
    clReleaseProgram(program);
    return kernel;
}

static cl_kernel compile(Engine *e, const ClKernel *kernel, int tag, char **log) {
    char choice[512];
    text_format(choice, sizeof choice,
                "\n#define NAMED(part) %s_##part\n#define TAG_VALUE %d\n#define ARGS_BYTES %d\n"
                "#define VALUE_BYTES %d\n#define IS_STAGED %d\n#define GROUP %d\n",
                kernel->name, tag, kernel->args_bytes, kernel->value_bytes, kernel->is_staged,
                CL_GROUP);
    const char *texts[] = {
        *kernel->source,         choice,         embedded_text(opencl_sources, "entry"),
        options_for(&e->device), e->device.name, e->device.driver};
    const CacheKey key = cache_key(texts, COUNT_OF(texts));
    cl_kernel cached = from_cache(&e->device, key);
    return cached ? cached : from_source(e, kernel->name, texts, key, log);
}

/* Each kernel has its own variable that points to the source, so that variable's address is the
 * hash key. */
ClEntry *cl_entry_or_log(Engine *e, const ClKernel *kernel, int tag, char **log) {
    ClEntry **bucket = &e->entries[(uintptr_t)kernel->source / sizeof(char *) % CL_BUCKETS];
    for (ClEntry *entry = *bucket; entry; entry = entry->next)
        if (entry->source == kernel->source && entry->tag == tag)
            return entry;
    ClEntry *entry = error_calloc(&e->state.error, 1, sizeof *entry);
    cl_kernel compiled = entry ? compile(e, kernel, tag, log) : NULL;
    if (!compiled) {
        free(entry);
        return NULL;
    }
    *entry = (ClEntry){.source = kernel->source, .tag = tag, .kernel = compiled, .next = *bucket};
    return *bucket = entry;
}

/* PoCL may fail a build while another process, such as a rank, puts the same program into its
 * cache. So a failed build is repeated. */
ClEntry *cl_entry(Engine *e, const ClKernel *kernel, int tag) {
    char *log = NULL;
    ClEntry *entry = cl_entry_or_log(e, kernel, tag, &log);
    for (int repeats = 0; log && repeats < 2; repeats++) {
        free(log);
        log = NULL;
        entry = cl_entry_or_log(e, kernel, tag, &log);
    }
    if (log)
        engine_fail(e, WISP_FAILED, kernel->name, "it does not compile for %s: %s", e->device.name,
                    log);
    free(log);
    return entry;
}

void cl_release_entries(Engine *e) {
    for (int n = 0; n < CL_BUCKETS; n++)
        while (e->entries[n]) {
            ClEntry *entry = e->entries[n];
            e->entries[n] = entry->next;
            clReleaseKernel(entry->kernel);
            free(entry);
        }
}
