/* The disk cache of compiled programs. It never reports an error: a missing or damaged entry is
 * compiled again, and one that cannot be stored is dropped. */
#ifndef WISP_ENGINE_OPENCL_CACHE_H
#define WISP_ENGINE_OPENCL_CACHE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef uint64_t CacheKey;

CacheKey cache_key(const char *const *texts, int count);

/* Returns the cached binary, which the caller frees, or NULL. */
unsigned char *cache_load(CacheKey key, size_t *bytes);

/* Makes the folder if it is missing. */
bool cache_is_writable(void);

void cache_store(CacheKey key, const unsigned char *binary, size_t bytes);

#endif
