#include "io/hdf5/compressor.h"

#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

#include "base/platform.h"
#include "base/thread.h"

int compressor_lanes(const ChunkCompressor *c) {
    const int threads = c->threads > 0 ? c->threads : platform_cores();
    return threads < COMPRESSOR_LANES ? threads : COMPRESSOR_LANES;
}

static void lane_free(CompressorLane *lane) {
    libdeflate_free_compressor(lane->deflate);
    free(lane->shuffled);
    free(lane->packed);
    *lane = (CompressorLane){0};
}

void compressor_free(ChunkCompressor *c) {
    for (int n = 0; n < COMPRESSOR_LANES; n++)
        lane_free(&c->lanes[n]);
    lane_free(&c->zeros);
}

static size_t packed_bound(const CompressorLane *lane) {
    return libdeflate_zlib_compress_bound(lane->deflate, lane->capacity);
}

static bool lane_prepare(CompressorLane *lane, ChunkFormat format, WispError *error) {
    const size_t bytes = format.values * format.value_size;
    if (bytes > lane->capacity) {
        lane_free(lane);
        lane->capacity = bytes;
        lane->deflate = libdeflate_alloc_compressor(format.level);
        lane->shuffled = malloc(bytes);
        lane->packed = lane->deflate ? malloc(packed_bound(lane)) : NULL;
    }
    lane->format = format;
    if (lane->shuffled && lane->packed)
        return true;
    error_set(error, WISP_FAILED, "the host is out of memory");
    return false;
}

/* The first byte of every value, then the second, and so on. */
static inline void shuffle(unsigned char *restrict to, const unsigned char *restrict from,
                           size_t count, size_t capacity, size_t size) {
    for (size_t n = 0; n < count; n++)
        for (size_t byte = 0; byte < size; byte++)
            to[byte * capacity + n] = from[n * size + byte];
}

static void *pack(void *argument) {
    CompressorLane *lane = argument;
    const ChunkFormat f = lane->format;
    const ChunkBytes given = lane->chunk;
    const size_t bytes = f.values * f.value_size;
    unsigned char *first = f.level > 0 ? lane->shuffled : lane->packed;
    if (given.size < bytes)
        memset(first, 0, bytes);
    if (f.level == 0)
        memcpy(first, given.data, given.size);
    else if (f.value_size == sizeof(float))
        shuffle(first, given.data, given.size / sizeof(float), f.values, sizeof(float));
    else
        shuffle(first, given.data, given.size / sizeof(double), f.values, sizeof(double));
    lane->chunk = (ChunkBytes){
        lane->packed, f.level == 0 ? bytes
                                   : libdeflate_zlib_compress(lane->deflate, first, bytes,
                                                              lane->packed, packed_bound(lane))};
    return NULL;
}

static bool is_all_zero(ChunkBytes chunk) {
    const unsigned char *bytes = chunk.data;
    return bytes[0] == 0 && memcmp(bytes, bytes + 1, chunk.size - 1) == 0;
}

/* Returns the lane that has the chunk's stored bytes, or will have once it has been packed. The
 * lanes with work to do are added to `busy`. */
static CompressorLane *assign(ChunkCompressor *c, int index, ChunkFormat format, ChunkBytes chunk,
                              CompressorLane ***busy, WispError *error) {
    CompressorLane *lane = is_all_zero(chunk) ? &c->zeros : &c->lanes[index];
    if (lane == &c->zeros && lane->format.values == format.values &&
        lane->format.value_size == format.value_size)
        return lane;
    if (!lane_prepare(lane, format, error))
        return NULL;
    lane->chunk = chunk;
    return *(*busy)++ = lane;
}

bool compressor_pack(ChunkCompressor *c, ChunkFormat format, ChunkBytes *chunks, int count,
                     WispError *error) {
    CompressorLane *lanes[COMPRESSOR_LANES], *busy[COMPRESSOR_LANES], **end = busy;
    for (int n = 0; n < count; n++)
        if (!(lanes[n] = assign(c, n, format, chunks[n], &end, error)))
            return false;
    pthread_t threads[COMPRESSOR_LANES];
    int started = 0;
    while (started + 1 < end - busy && thread_start(&threads[started], pack, busy[started]) == 0)
        started++;
    for (int n = started; n < end - busy; n++)
        pack(busy[n]);
    while (started > 0)
        pthread_join(threads[--started], NULL);
    for (int n = 0; n < count; n++)
        chunks[n] = lanes[n]->chunk;
    return true;
}
