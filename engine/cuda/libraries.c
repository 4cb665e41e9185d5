/* Loads each of NVIDIA's libraries at its first use. Together they take over a gigabyte, and smoke
 * needs only the driver. They stay loaded. */
#include <dlfcn.h>

#include "base/text.h"
#include "engine/cuda/gpu.h"

#define SONAME(name, major) "lib" name ".so." GPU_NAME(major)

/* By the start of their functions' names. NVRTC, like cuBLAS, has the toolkit's version. */
static const struct {
    const char *prefix, *name, *file;
} libraries[] = {{"cublas", "cuBLAS", SONAME("cublas", CUBLAS_VER_MAJOR)},
                 {"cusolver", "cuSOLVER", SONAME("cusolver", CUSOLVER_VER_MAJOR)},
                 {"cusparse", "cuSPARSE", SONAME("cusparse", CUSPARSE_VER_MAJOR)},
                 {"cufft", "cuFFT", SONAME("cufft", CUFFT_VER_MAJOR)},
                 {"nvrtc", "NVRTC", SONAME("nvrtc", CUBLAS_VER_MAJOR)},
                 {"", "the NVIDIA driver", "libcuda.so.1"}};
_Static_assert(COUNT_OF(libraries) == GPU_LIBRARIES, "an engine has a handle for each");

void *gpu_find(Engine *e, const char *function) {
    int n = 0;
    while (strncmp(function, libraries[n].prefix, strlen(libraries[n].prefix)) != 0)
        n++;
    if (!e->libraries[n])
        e->libraries[n] = dlopen(libraries[n].file, RTLD_LAZY | RTLD_LOCAL);
    void *found = e->libraries[n] ? dlsym(e->libraries[n], function) : NULL;
    if (!found)
        engine_fail(e, WISP_UNAVAILABLE, function, "it needs %s for CUDA %d: %s", libraries[n].name,
                    CUDART_VERSION / 1000, dlerror());
    return found;
}
