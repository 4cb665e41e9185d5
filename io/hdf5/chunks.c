#include "io/hdf5/chunks.h"

#include <stdlib.h>
#include <string.h>

static hsize_t product(const hsize_t *sizes, int first, int end) {
    hsize_t all = 1;
    for (int axis = first; axis < end; axis++)
        all *= sizes[axis];
    return all;
}

void h5_choose_chunks(H5Series *s) {
    memcpy(s->chunk, s->shape, sizeof s->chunk);
    for (int axis = 1; axis < s->rank; axis++)
        while (s->chunk[axis] > 1 && product(s->chunk, 1, s->rank) > H5_CHUNK_VALUES)
            s->chunk[axis] = (s->chunk[axis] + 1) / 2;
}

static hsize_t chunks_along(const H5Series *s, int axis) {
    return (s->shape[axis] + s->chunk[axis] - 1) / s->chunk[axis];
}

int64_t h5_chunk_count(const H5Series *s) {
    hsize_t count = 1;
    for (int axis = 1; axis < s->rank; axis++)
        count *= chunks_along(s, axis);
    return (int64_t)count;
}

H5Chunk h5_chunk(const H5Series *s, int64_t number) {
    H5Chunk c = {.count = 1};
    hsize_t rest = (hsize_t)number;
    for (int axis = s->rank - 1; axis >= 1; rest /= chunks_along(s, axis--)) {
        c.at[axis] = rest % chunks_along(s, axis) * s->chunk[axis];
        const hsize_t left = s->shape[axis] - c.at[axis];
        c.extent[axis] = left < s->chunk[axis] ? left : s->chunk[axis];
        c.first += c.at[axis] * product(s->shape, axis + 1, s->rank);
        c.count *= c.extent[axis];
    }
    return c;
}

int64_t h5_chunk_at(const H5Series *s, const hsize_t at[5]) {
    hsize_t number = 0;
    for (int axis = 1; axis < s->rank; axis++)
        number = number * chunks_along(s, axis) + at[axis] / s->chunk[axis];
    return (int64_t)number;
}

ChunkFormat h5_chunk_format(const H5Series *s) {
    const H5ErrorHandler before = h5_enter();
    const size_t size = H5Tget_size(s->type);
    h5_leave(before);
    return (ChunkFormat){product(s->chunk, 1, s->rank), size, s->level};
}

static H5Chunk chunk_of(H5Record r, int64_t number) {
    H5Chunk c = h5_chunk(r.series, number);
    c.at[0] = (hsize_t)r.index;
    return c;
}

/* Returns a raw chunk, which the caller frees, or NULL. */
static void *read_chunk(hid_t set, H5Chunk c, hsize_t *bytes) {
    const bool exists = H5Dget_chunk_storage_size(set, c.at, bytes) >= 0 && *bytes > 0 &&
                        *bytes <= H5_MAX_STORED_CHUNK_BYTES;
    void *stored = exists ? malloc(*bytes) : NULL;
    if (stored && H5Dread_chunk(set, H5P_DEFAULT, c.at, &(uint32_t){0}, stored) >= 0)
        return stored;
    free(stored);
    return NULL;
}

static void write_chunk(H5File *f, hid_t set, H5Chunk c, ChunkBytes bytes) {
    const H5ErrorHandler before = h5_enter();
    const hid_t transfer = h5_checked(f, H5Pcreate(H5P_DATASET_XFER));
    h5_checked(f, H5Pset_btree_ratios(transfer, 0, 1, 1)); /* a split moves only one entry */
    h5_checked(f, H5Dwrite_chunk(set, transfer, 0, c.at, bytes.size, bytes.data));
    h5_release(f, transfer);
    h5_leave(before);
}

/* Other threads may use HDF5 while this one compresses. */
void h5_write_record(H5Record to, ChunkSource *source) {
    if (!h5_ok(to.file))
        return;
    H5ErrorHandler before = h5_enter();
    const hid_t set = h5_open_series(to.file, to.name, to.series, to.index + 1);
    h5_leave(before);
    ChunkBytes bytes;
    for (int64_t n = 0; n < h5_chunk_count(to.series) && h5_ok(to.file); n++)
        if (source->get(source, to, n, &bytes))
            write_chunk(to.file, set, chunk_of(to, n), bytes);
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
    for (int64_t n = 0; n < h5_chunk_count(to.series) && h5_ok(to.file); n++) {
        hsize_t bytes;
        void *stored = read_chunk(source, chunk_of(from, n), &bytes);
        if (h5_checked(to.file, stored ? 0 : -1) == 0)
            write_chunk(to.file, set, chunk_of(to, n), (ChunkBytes){stored, bytes});
        free(stored);
    }
    h5_release(to.file, source);
    h5_release(to.file, set);
    h5_leave(before);
}

bool h5_record_equals(H5Record r, ChunkSource *source) {
    if (!h5_ok(r.file))
        return false;
    const H5ErrorHandler before = h5_enter();
    const hid_t set = h5_checked(r.file, H5Dopen2(r.file->id, r.name, H5P_DEFAULT));
    bool equal = true;
    for (int64_t n = 0; equal && n < h5_chunk_count(r.series) && h5_ok(r.file); n++) {
        ChunkBytes given;
        hsize_t bytes;
        void *stored =
            source->get(source, r, n, &given) ? read_chunk(set, chunk_of(r, n), &bytes) : NULL;
        equal = stored && bytes == given.size && memcmp(stored, given.data, bytes) == 0;
        free(stored);
    }
    h5_release(r.file, set);
    h5_leave(before);
    return equal && h5_ok(r.file);
}
