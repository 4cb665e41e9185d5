/* Compiles a kernel at run time with the system's C compiler, into a library of its tile functions.
 * The library calls nothing of wisp's. */
#include "engine/runtime/compiler.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "base/kernel_cache.h"
#include "base/memory_library.h"
#include "engine/cpu/cpu.h"
#include "engine/cpu/system_compiler.h"

struct Program {
    void *library;
    const void *entry; /* a CpuKernel, or along an axis a CpuAxisKernel */
    size_t args_bytes;
    WispExtent extent;
};

/* Only the one loop that the entry names is compiled. */
static const char *entry_text(const ProgramSource *s) {
    static const char *const entries[] = {
        [WISP_OVER_BOX] = "const CpuKernel entry = {\"a kernel\", 1, {CPU_TILE_LIST(runtime)}, "
                          "runtime_merge, VALUE_BYTES};",
        [WISP_ALONG_I] = "const CpuAxisKernel entry = {\"a kernel\", 1, "
                         "{{CPU_TILE_LIST(runtime_down)}}, runtime_merge_all, VALUE_BYTES};",
        [WISP_ALONG_J] =
            "const CpuAxisKernel entry = {\"a kernel\", 1, "
            "{{0}, {CPU_TILE_LIST(runtime_across)}}, runtime_merge_all, VALUE_BYTES};"};
    return s->value_bytes > 0
               ? entries[s->extent]
               : "const CpuKernel entry = {\"a kernel\", 1, {CPU_TILE_LIST(runtime)}, 0, 0};";
}

/* Machines may share a home folder, and the library needs this C library's vector functions. */
static CacheKey key_of(const char *const texts[3]) {
    struct utsname system = {0};
    char libc[64] = "";
    uname(&system);
    confstr(_CS_GNU_LIBC_VERSION, libc, sizeof libc);
    const char *parts[] = {texts[0], texts[1], texts[2], system.machine, libc};
    return system_compiler_key(cache_key(parts, COUNT_OF(parts)));
}

static void release_program(Engine *e, void *object) {
    (void)e;
    const Program *program = object;
    if (program->library)
        dlclose(program->library);
}

Program *program_compile(Engine *e, Pool *pool, const ProgramSource *source, WispError *error) {
    char settings[128];
    text_format(settings, sizeof settings,
                "#define WISP_ENGINE_STRUCT CPUEngine\n#define CPU_ONLY_VECTORS %d\n"
                "#define VALUE_BYTES %d\n",
                e->vectors, source->value_bytes);
    const char *const texts[] = {settings, source->text, entry_text(source)};
    const CacheKey key = key_of(texts);
    size_t bytes = 0;
    unsigned char *image = cache_load("cpu", key, &bytes);
    if (!image && (image = system_compiler_run(texts, COUNT_OF(texts), &bytes, error)))
        cache_store("cpu", key, image, bytes);
    Program *program = image ? pool_host(e, pool, sizeof *program, release_program) : NULL;
    void *library = program ? memory_library_open(image, bytes, error) : NULL;
    free(image);
    if (!library)
        return NULL;
    *program =
        (Program){library, dlsym(library, "entry"), (size_t)source->args_bytes, source->extent};
    if (!program->entry)
        error_set(error, WISP_UNAVAILABLE, "the C compiler left out the kernel: %s", dlerror());
    return program->entry ? program : NULL;
}

void program_launch(Engine *e, const Program *program, Box box, const void *args, Array result) {
    if (program->extent == WISP_OVER_BOX)
        cpu_launch(e, program->entry, &(CpuCall){.args = args, .bytes = program->args_bytes}, box,
                   1, result.view.address);
    else
        cpu_reduce_along(e, program->entry, 0, args, box, program->extent == WISP_ALONG_J, result);
}
