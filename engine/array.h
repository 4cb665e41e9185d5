/* Storage on an engine: arrays, scalars, and pools that free many of them at once. */
#ifndef WISP_ENGINE_ARRAY_H
#define WISP_ENGINE_ARRAY_H

#include "engine/engine.h"

/* Owns `count` elements of `size` bytes. The host reaches them only by upload and download. */
typedef struct {
    View view;
    int64_t count;
    int64_t size;
} Array;

/* Allocates uninitialised elements of any plain type. After a failure the array is empty. */
Array array_new(Engine *e, int64_t count, int64_t size);
Array array_zeros(Engine *e, int64_t count); /* of Real */

/* As array_new, but running out of memory is reported in `error` and does not fail the engine. */
Array array_try_new(Engine *e, int64_t count, int64_t size, WispError *error);

void array_free(Engine *e, Array *array);

/* `count` elements from `first` on. The part shares the array's storage: do not free it. */
Array array_part(Engine *e, Array array, int64_t first, int64_t count);

void array_clear(Engine *e, Array array);
void array_copy(Engine *e, Array to, Array from);
void array_upload(Engine *e, Array to, const void *from);
void array_download(Engine *e, void *to, Array from);

/* Both reads wait for the engine. After a failure, every floating-point value read is NaN. */
double scalar_read(Engine *e, Scalar scalar);
void scalar_download(Engine *e, void *to, Scalar scalar, int64_t bytes);

/* Consecutive scalars, from pool_scalars, take only one wait together. */
typedef union {
    Wide wide;
    char bytes[SCALAR_BYTES];
} ScalarValue;

void scalar_download_many(Engine *e, ScalarValue *to, Scalar first, int count);

static inline Scalar scalar_after(Scalar first, int count) {
    return (Scalar){first.address ? first.address + count * sizeof(ScalarValue) : NULL};
}

void scalar_upload(Engine *e, Scalar scalar, const void *from, int64_t bytes);

/* Owns allocations that are freed together, the newest first. Initialise it to {0}. */
typedef struct {
    struct PoolItem *newest;
} Pool;

/* Hands the array over to the pool, and returns it. */
Array pool_keep(Engine *e, Pool *pool, Array array);
Array pool_zeros(Engine *e, Pool *pool, int64_t count);
Array pool_upload(Engine *e, Pool *pool, const void *from, int64_t count, int64_t size);
Scalar pool_scalar(Engine *e, Pool *pool);
Scalar pool_scalars(Engine *e, Pool *pool, int count); /* returns the first */

/* pool_host returns zeroed host memory, or NULL after a failure. `release`, unless NULL, is called
 * on it just before it is freed. */
typedef void PoolRelease(Engine *e, void *object);
void *pool_host(Engine *e, Pool *pool, int64_t bytes, PoolRelease *release);

void pool_free(Engine *e, Pool *pool);

#endif
