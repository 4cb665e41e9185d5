/* Runs the system's C compiler: $WISP_CC, or else cc. */
#ifndef WISP_ENGINE_CPU_SYSTEM_COMPILER_H
#define WISP_ENGINE_CPU_SYSTEM_COMPILER_H

#include "base/error.h"
#include "base/kernel_cache.h"

/* Adds the compiler's name and flags to a key. */
CacheKey system_compiler_key(CacheKey key);

/* Compiles the texts, one after another, into a shared library. The caller frees its image. */
unsigned char *system_compiler_run(const char *const *texts, int count, size_t *bytes,
                                   WispError *error);

#endif
