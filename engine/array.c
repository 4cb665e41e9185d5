#include "engine/array.h"

#include <string.h>

#include "base/text.h"
#include "engine/binding.h"

static int64_t array_bytes(Array array) {
    return array.count * array.size;
}

static void count_bytes(Engine *e, int64_t change) {
    EngineUsage *usage = &((EngineState *)e)->usage;
    usage->bytes += change;
    usage->allocations += change > 0;
    if (usage->bytes > usage->peak_bytes)
        usage->peak_bytes = usage->bytes;
}

Array array_try_new(Engine *e, int64_t count, int64_t size, WispError *error) {
    const Array empty = {.size = size};
    if (!(count >= 0 && size > 0 && count <= INT64_MAX / 2 / size)) {
        error_set(error, WISP_BAD_INPUT, "there is no array of %lld elements of %lld bytes",
                  (long long)count, (long long)size);
        return empty;
    }
    if (!engine_ok(e) || count == 0)
        return empty;
    const int64_t largest = ((EngineState *)e)->largest_bytes;
    if (largest > 0 && count * size > largest) {
        error_set(error, WISP_BAD_INPUT,
                  "out of memory: %s are needed, and an array on this device may take %s",
                  text_of_bytes((double)(count * size)).text, text_of_bytes((double)largest).text);
        return empty;
    }
    const Array array = {{storage_allocate(e, count * size)}, count, size};
    if (!array.view.address) {
        error_set(error, WISP_BAD_INPUT, "out of memory: %s are needed and %s are free",
                  text_of_bytes((double)(count * size)).text,
                  text_of_bytes((double)engine_free_bytes(e)).text);
        return empty;
    }
    count_bytes(e, array_bytes(array));
    return array;
}

Array array_new(Engine *e, int64_t count, int64_t size) {
    WispError lack = {0};
    const Array array = array_try_new(e, count, size, &lack);
    if (lack.status != WISP_OK)
        engine_fail(e, lack.status, __func__, "%s", lack.message);
    return array;
}

Array array_zeros(Engine *e, int64_t count) {
    const Array array = array_new(e, count, sizeof(Real));
    array_clear(e, array);
    return array;
}

void array_free(Engine *e, Array *array) {
    engine_finish_exchange(e);
    if (array->view.address) {
        storage_release(e, array->view.address);
        count_bytes(e, -array_bytes(*array));
    }
    *array = (Array){.size = array->size};
}

Address engine_workspace(Engine *e, int64_t bytes) {
    Array *workspace = &((EngineState *)e)->workspace;
    if (bytes > workspace->count) {
        array_free(e, workspace);
        *workspace = array_new(e, bytes, 1);
    }
    return workspace->view.address;
}

Array array_part(Engine *e, Array array, int64_t first, int64_t count) {
    if (!ENGINE_REQUIRE(e, first >= 0 && count >= 0 && count <= array.count - first,
                        "%lld elements from %lld on do not lie in an array of %lld",
                        (long long)count, (long long)first, (long long)array.count) ||
        count == 0)
        return (Array){.size = array.size};
    return (Array){{array.view.address + first * array.size}, count, array.size};
}

void array_clear(Engine *e, Array array) {
    engine_finish_exchange(e);
    if (engine_ok(e) && array.count > 0)
        storage_zero(e, array.view.address, array_bytes(array));
}

void array_copy(Engine *e, Array to, Array from) {
    engine_finish_exchange(e);
    if (ENGINE_REQUIRE(e, array_bytes(to) == array_bytes(from), "%lld bytes do not match %lld",
                       (long long)array_bytes(from), (long long)array_bytes(to)) &&
        to.count > 0 && to.view.address != from.view.address)
        storage_copy(e, to.view.address, from.view.address, array_bytes(to));
}

void array_upload(Engine *e, Array to, const void *from) {
    engine_finish_exchange(e);
    if (engine_ok(e) && to.count > 0)
        storage_upload(e, to.view.address, from, array_bytes(to));
}

void array_download(Engine *e, void *to, Array from) {
    engine_finish_exchange(e);
    if (engine_ok(e) && from.count > 0)
        storage_download(e, to, from.view.address, array_bytes(from));
}

static Array scalar_storage(Scalar scalar, int64_t bytes) {
    return (Array){{scalar.address}, bytes, 1};
}

static void download_or_nan(Engine *e, void *to, Scalar scalar, int64_t bytes) {
    array_download(e, to, scalar_storage(scalar, bytes));
    if (!engine_ok(e))
        memset(to, 0xff, (size_t)bytes); /* NaN in either precision */
}

void scalar_download(Engine *e, void *to, Scalar scalar, int64_t bytes) {
    ENGINE_REQUIRE(e, bytes <= SCALAR_BYTES, "a scalar holds %d bytes", SCALAR_BYTES);
    download_or_nan(e, to, scalar, bytes);
}

void scalar_download_many(Engine *e, ScalarValue *to, Scalar first, int count) {
    download_or_nan(e, to, first, count * (int64_t)sizeof *to);
}

void scalar_upload(Engine *e, Scalar scalar, const void *from, int64_t bytes) {
    if (ENGINE_REQUIRE(e, bytes <= SCALAR_BYTES, "a scalar holds %d bytes", SCALAR_BYTES))
        array_upload(e, scalar_storage(scalar, bytes), from);
}

double scalar_read(Engine *e, Scalar scalar) {
    Wide value = (Wide)NAN;
    scalar_download(e, &value, scalar, sizeof value);
    return value;
}
