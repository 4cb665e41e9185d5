#include "io/hdf5/chunks.h"

#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

enum {
    CHUNK_VALUES = 1 << 18,
    CHUNK_BYTES = CHUNK_VALUES * sizeof(double),
    PACKED_BYTES = CHUNK_BYTES + CHUNK_BYTES / 8
};

void compressor_free(ChunkCompressor *p) {
    libdeflate_free_compressor(p->compressor);
    free(p->shuffled);
    free(p->packed);
    free(p->stored);
}

static bool compressor_prepare(ChunkCompressor *p, int level, WispError *error) {
    if (p->compressor)
        return true;
    p->shuffled = error_calloc(error, CHUNK_BYTES, 1);
    p->packed = error_calloc(error, PACKED_BYTES, 1);
    p->stored = error_calloc(error, PACKED_BYTES, 1);
    p->compressor =
        p->shuffled && p->packed && p->stored ? libdeflate_alloc_compressor(level) : NULL;
    return p->compressor || error_set(error, WISP_FAILED, "the host is out of memory");
}

static hsize_t product(const hsize_t *sizes, int first, int end) {
    hsize_t all = 1;
    for (int axis = first; axis < end; axis++)
        all *= sizes[axis];
    return all;
}

void h5_choose_chunks(H5Series *s) {
    memcpy(s->chunk, s->shape, sizeof s->chunk);
    for (int axis = 1; axis < s->rank; axis++)
        while (s->chunk[axis] > 1 && product(s->chunk, 1, s->rank) > CHUNK_VALUES)
            s->chunk[axis] = (s->chunk[axis] + 1) / 2;
}

/* HDF5's shuffle filter: the first byte of every value, then the second, and so on. */
static inline void shuffle(unsigned char *restrict to, const unsigned char *restrict from,
                           size_t count, size_t capacity, size_t size) {
    for (size_t n = 0; n < count; n++)
        for (size_t byte = 0; byte < size; byte++)
            to[byte * capacity + n] = from[n * size + byte];
}

/* Compresses a chunk of `count` values, padded with zeros to `capacity`. Returns its size in
 * bytes. */
static size_t pack(ChunkCompressor *p, int level, const unsigned char *values, size_t count,
                   size_t capacity, size_t size) {
    unsigned char *first = level > 0 ? p->shuffled : p->packed;
    if (count < capacity)
        memset(first, 0, capacity * size);
    if (level == 0)
        memcpy(first, values, count * size);
    else if (size == sizeof(float))
        shuffle(first, values, count, capacity, sizeof(float));
    else
        shuffle(first, values, count, capacity, sizeof(double));
    return level == 0 ? capacity * size
                      : libdeflate_zlib_compress(p->compressor, first, capacity * size, p->packed,
                                                 PACKED_BYTES);
}

/* One chunk of a record: where it starts in the dataset, and which of the record's values it has.
 */
typedef struct {
    hsize_t at[5];
    size_t first, count;
} Chunk;

static size_t values_in_chunk(const H5Series *s, const hsize_t at[5]) {
    size_t count = 1;
    for (int axis = 1; axis < s->rank; axis++) {
        const hsize_t left = s->shape[axis] - at[axis];
        count *= left < s->chunk[axis] ? left : s->chunk[axis];
    }
    return count;
}

static Chunk first_chunk(H5Record r) {
    Chunk c = {.at = {(hsize_t)r.index}};
    c.count = values_in_chunk(r.series, c.at);
    return c;
}

/* Returns the next chunk, whose count is 0 past the end. */
static Chunk next_chunk(const H5Series *s, Chunk c) {
    int axis = s->rank - 1;
    while (axis >= 1 && (c.at[axis] += s->chunk[axis]) >= s->shape[axis])
        c.at[axis--] = 0;
    c.first += c.count;
    c.count = axis >= 1 ? values_in_chunk(s, c.at) : 0;
    return c;
}

#define FOR_CHUNKS(c, record)                                              \
    for (Chunk c = first_chunk(record); (c).count && h5_ok((record).file); \
         (c) = next_chunk((record).series, c))

/* Compresses a chunk into p->packed, and returns its size in bytes. */
static size_t pack_chunk(ChunkCompressor *p, const H5Series *s, Chunk c, const void *values) {
    const size_t size = H5Tget_size(s->type);
    return pack(p, s->level, (const unsigned char *)values + c.first * size, c.count,
                product(s->chunk, 1, s->rank), size);
}

/* Reads a raw chunk into p->stored. Returns its size in bytes, or 0 on failure. */
static size_t read_chunk(ChunkCompressor *p, hid_t set, Chunk c) {
    hsize_t bytes = 0;
    const bool read = H5Dget_chunk_storage_size(set, c.at, &bytes) >= 0 && bytes <= PACKED_BYTES &&
                      H5Dread_chunk(set, H5P_DEFAULT, c.at, &(uint32_t){0}, p->stored) >= 0;
    return read ? bytes : 0;
}

static void write_chunk(H5File *f, hid_t set, Chunk c, const void *bytes, size_t size) {
    const hid_t transfer = h5_checked(f, H5Pcreate(H5P_DATASET_XFER));
    h5_checked(f, H5Pset_btree_ratios(transfer, 0, 1, 1)); /* a split moves only one entry */
    h5_checked(f, H5Dwrite_chunk(set, transfer, 0, c.at, size, bytes));
    h5_release(f, transfer);
}

static bool can_start(H5Record r, ChunkCompressor *p) {
    return h5_ok(r.file) && compressor_prepare(p, r.series->level, &r.file->error);
}

void h5_write_record(H5Record to, const void *values, ChunkCompressor *p) {
    if (!can_start(to, p))
        return;
    const H5ErrorHandler before = h5_mute_errors();
    const hid_t set = h5_open_series(to.file, to.name, to.series, to.index + 1);
    FOR_CHUNKS (c, to)
        write_chunk(to.file, set, c, p->packed, pack_chunk(p, to.series, c, values));
    h5_release(to.file, set);
    h5_restore_errors(before);
}

void h5_copy_record(H5Record to, H5Record from, ChunkCompressor *p) {
    if (!can_start(to, p))
        return;
    const H5ErrorHandler before = h5_mute_errors();
    const hid_t set = h5_open_series(to.file, to.name, to.series, to.index + 1);
    const hid_t source = h5_checked(to.file, H5Dopen2(from.file->id, from.name, H5P_DEFAULT));
    FOR_CHUNKS (c, to) {
        Chunk stored = c;
        stored.at[0] = (hsize_t)from.index;
        const size_t bytes = read_chunk(p, source, stored);
        if (h5_checked(to.file, bytes ? 0 : -1) == 0)
            write_chunk(to.file, set, c, p->stored, bytes);
    }
    h5_release(to.file, source);
    h5_release(to.file, set);
    h5_restore_errors(before);
}

bool h5_record_equals(H5Record stored, const void *values, ChunkCompressor *p) {
    if (!can_start(stored, p))
        return false;
    const H5ErrorHandler before = h5_mute_errors();
    const hid_t set = h5_checked(stored.file, H5Dopen2(stored.file->id, stored.name, H5P_DEFAULT));
    bool equal = true;
    FOR_CHUNKS (c, stored) {
        const size_t bytes = pack_chunk(p, stored.series, c, values);
        equal &= read_chunk(p, set, c) == bytes && memcmp(p->stored, p->packed, bytes) == 0;
    }
    h5_release(stored.file, set);
    h5_restore_errors(before);
    return equal && h5_ok(stored.file);
}
