#include "io/hdf5/chunks.h"

#include <stdlib.h>
#include <string.h>

enum { CHUNK_VALUES = 1 << 18 };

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

/* Consecutive chunks of a record, which are compressed together. */
typedef struct {
    int count;
    Chunk chunks[COMPRESSOR_LANES];
    ChunkBytes bytes[COMPRESSOR_LANES];
} Batch;

/* Compresses the chunks from *next on, as many as there are lanes, and moves *next past them. It
 * returns false at the record's end, or after an error. */
static bool pack_batch(H5Record r, const void *values, ChunkCompressor *p, Chunk *next,
                       Batch *batch) {
    const H5ErrorHandler before = h5_enter();
    const size_t size = H5Tget_size(r.series->type);
    h5_leave(before);
    const ChunkFormat format = {product(r.series->chunk, 1, r.series->rank), size, r.series->level};
    for (batch->count = 0; next->count && batch->count < compressor_lanes(p); batch->count++) {
        batch->chunks[batch->count] = *next;
        batch->bytes[batch->count] =
            (ChunkBytes){(const char *)values + next->first * size, next->count * size};
        *next = next_chunk(r.series, *next);
    }
    return batch->count > 0 && h5_ok(r.file) &&
           compressor_pack(p, format, batch->bytes, batch->count, &r.file->error);
}

/* Returns a raw chunk, which the caller frees, or NULL. */
static void *read_chunk(hid_t set, Chunk c, hsize_t *bytes) {
    enum { LARGEST = 2 * sizeof(double) * CHUNK_VALUES };
    const bool exists =
        H5Dget_chunk_storage_size(set, c.at, bytes) >= 0 && *bytes > 0 && *bytes <= LARGEST;
    void *stored = exists ? malloc(*bytes) : NULL;
    if (stored && H5Dread_chunk(set, H5P_DEFAULT, c.at, &(uint32_t){0}, stored) >= 0)
        return stored;
    free(stored);
    return NULL;
}

static void write_chunk(H5File *f, hid_t set, Chunk c, ChunkBytes bytes) {
    const H5ErrorHandler before = h5_enter();
    const hid_t transfer = h5_checked(f, H5Pcreate(H5P_DATASET_XFER));
    h5_checked(f, H5Pset_btree_ratios(transfer, 0, 1, 1)); /* a split moves only one entry */
    h5_checked(f, H5Dwrite_chunk(set, transfer, 0, c.at, bytes.size, bytes.data));
    h5_release(f, transfer);
    h5_leave(before);
}

/* Other threads may use HDF5 while this one compresses. */
void h5_write_record(H5Record to, const void *values, ChunkCompressor *p) {
    if (!h5_ok(to.file))
        return;
    H5ErrorHandler before = h5_enter();
    const hid_t set = h5_open_series(to.file, to.name, to.series, to.index + 1);
    h5_leave(before);
    Batch batch;
    for (Chunk next = first_chunk(to); pack_batch(to, values, p, &next, &batch);)
        for (int n = 0; n < batch.count && h5_ok(to.file); n++)
            write_chunk(to.file, set, batch.chunks[n], batch.bytes[n]);
    before = h5_enter();
    h5_release(to.file, set);
    h5_leave(before);
}

void h5_copy_record(H5Record to, H5Record from) {
    if (!h5_ok(to.file))
        return;
    const H5ErrorHandler before = h5_enter();
    const hid_t set = h5_open_series(to.file, to.name, to.series, to.index + 1);
    const hid_t source = h5_checked(to.file, H5Dopen2(from.file->id, from.name, H5P_DEFAULT));
    for (Chunk c = first_chunk(to); c.count && h5_ok(to.file); c = next_chunk(to.series, c)) {
        Chunk original = c;
        original.at[0] = (hsize_t)from.index;
        hsize_t bytes;
        void *stored = read_chunk(source, original, &bytes);
        if (h5_checked(to.file, stored ? 0 : -1) == 0)
            write_chunk(to.file, set, c, (ChunkBytes){stored, bytes});
        free(stored);
    }
    h5_release(to.file, source);
    h5_release(to.file, set);
    h5_leave(before);
}

bool h5_record_equals(H5Record r, const void *values, ChunkCompressor *p) {
    if (!h5_ok(r.file))
        return false;
    const H5ErrorHandler before = h5_enter();
    const hid_t set = h5_checked(r.file, H5Dopen2(r.file->id, r.name, H5P_DEFAULT));
    bool equal = true;
    Batch batch;
    for (Chunk next = first_chunk(r); equal && pack_batch(r, values, p, &next, &batch);)
        for (int n = 0; n < batch.count; n++) {
            hsize_t bytes;
            void *stored = read_chunk(set, batch.chunks[n], &bytes);
            equal &= stored && bytes == batch.bytes[n].size &&
                     memcmp(stored, batch.bytes[n].data, bytes) == 0;
            free(stored);
        }
    h5_release(r.file, set);
    h5_leave(before);
    return equal && h5_ok(r.file);
}
