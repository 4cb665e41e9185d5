#include <stdlib.h>

#include "engine/array.h"

struct PoolItem {
    Array array;
    void *object;
    PoolRelease *release;
    struct PoolItem *older;
};

static struct PoolItem *add_item(Engine *e, Pool *pool) {
    struct PoolItem *item = calloc(1, sizeof *item);
    if (!item) {
        engine_fail(e, WISP_FAILED, "pool", "the host is out of memory");
        return NULL;
    }
    item->older = pool->newest;
    return pool->newest = item;
}

Array pool_keep(Engine *e, Pool *pool, Array array) {
    struct PoolItem *item = add_item(e, pool);
    if (item)
        item->array = array;
    else
        array_free(e, &array);
    return array;
}

Array pool_zeros(Engine *e, Pool *pool, int64_t count) {
    return pool_keep(e, pool, array_zeros(e, count));
}

Array pool_upload(Engine *e, Pool *pool, const void *from, int64_t count, int64_t size) {
    const Array array = pool_keep(e, pool, array_new(e, count, size));
    array_upload(e, array, from);
    return array;
}

Scalar pool_scalar(Engine *e, Pool *pool) {
    return pool_scalars(e, pool, 1);
}

Scalar pool_scalars(Engine *e, Pool *pool, int count) {
    return (Scalar){
        pool_zeros(e, pool, count * (int64_t)(SCALAR_BYTES / sizeof(Real))).view.address};
}

void *pool_host(Engine *e, Pool *pool, int64_t bytes, PoolRelease *release) {
    struct PoolItem *item = engine_ok(e) ? add_item(e, pool) : NULL;
    if (!item)
        return NULL;
    item->object = calloc(bytes > 0 ? (size_t)bytes : 1, 1);
    item->release = release;
    if (!item->object)
        engine_fail(e, WISP_FAILED, __func__, "the host is out of memory");
    return item->object;
}

void pool_free(Engine *e, Pool *pool) {
    while (pool->newest) {
        struct PoolItem *item = pool->newest;
        pool->newest = item->older;
        if (item->object && item->release)
            item->release(e, item->object);
        free(item->object);
        array_free(e, &item->array);
        free(item);
    }
}
