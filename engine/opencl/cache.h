/* Compiled programs, kept under the user's cache folder. Nothing here can fail: what is missing or
 * damaged is compiled again, and what cannot be stored is not. */
#ifndef WISP_ENGINE_OPENCL_CACHE_H
#define WISP_ENGINE_OPENCL_CACHE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef uint64_t CacheKey;

CacheKey cache_key(const char *const *texts, int count);

/* NULL, or memory for the caller to free. */
unsigned char *cache_load(CacheKey key, size_t *bytes);

/* Makes the folder if it is missing. */
bool cache_is_writable(void);

void cache_store(CacheKey key, const unsigned char *binary, size_t bytes);

#endif
