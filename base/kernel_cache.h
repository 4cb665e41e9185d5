/* The disk cache of compiled kernels, with a folder for each engine. Processes may share it. It
 * never reports an error: a missing or damaged entry is compiled again, and one that cannot be
 * stored is dropped. */
#ifndef WISP_BASE_KERNEL_CACHE_H
#define WISP_BASE_KERNEL_CACHE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef uint64_t CacheKey;

CacheKey cache_key(const char *const *texts, int count);

/* Returns the cached binary, which the caller frees, or NULL. */
unsigned char *cache_load(const char *engine, CacheKey key, size_t *bytes);

/* Makes the folder if it is missing. */
bool cache_is_writable(const char *engine);

void cache_store(const char *engine, CacheKey key, const unsigned char *binary, size_t bytes);

#endif
