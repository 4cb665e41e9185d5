#include "io/h5_chunks.h"

#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

enum {
    CHUNK_VALUES = 1 << 18,
    CHUNK_BYTES = CHUNK_VALUES * sizeof(double),
    PACKED_BYTES = CHUNK_BYTES + CHUNK_BYTES / 8
};

void packer_free(Packer *p) {
    libdeflate_free_compressor(p->compressor);
    free(p->shuffled);
    free(p->packed);
}

static bool packer_prepare(Packer *p, int level, WispError *error) {
    if (p->compressor)
        return true;
    p->shuffled = error_calloc(error, CHUNK_BYTES, 1);
    p->packed = error_calloc(error, PACKED_BYTES, 1);
    p->compressor = p->shuffled && p->packed ? libdeflate_alloc_compressor(level) : NULL;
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

/* The first byte of every value, then the second, and so on. */
static inline void shuffle(unsigned char *restrict to, const unsigned char *restrict from,
                           size_t count, size_t room, size_t size) {
    for (size_t n = 0; n < count; n++)
        for (size_t byte = 0; byte < size; byte++)
            to[byte * room + n] = from[n * size + byte];
}

/* A chunk of `room` values, of which the first `count` are given. Gives its bytes. */
static size_t pack(Packer *p, int level, const unsigned char *values, size_t count, size_t room,
                   size_t size) {
    unsigned char *first = level > 0 ? p->shuffled : p->packed;
    if (count < room)
        memset(first, 0, room * size);
    if (level == 0)
        memcpy(first, values, count * size);
    else if (size == sizeof(float))
        shuffle(first, values, count, room, sizeof(float));
    else
        shuffle(first, values, count, room, sizeof(double));
    return level == 0 ? room * size
                      : libdeflate_zlib_compress(p->compressor, first, room * size, p->packed,
                                                 PACKED_BYTES);
}

/* Of the values from `at` on, how many this chunk holds; and where the next one starts. */
static size_t advance(const H5Series *s, hsize_t at[5]) {
    size_t count = 1;
    bool carries = true;
    for (int axis = s->rank - 1; axis >= 1; axis--) {
        const hsize_t left = s->shape[axis] - at[axis];
        count *= left < s->chunk[axis] ? left : s->chunk[axis];
        if (carries)
            at[axis] = left > s->chunk[axis] ? at[axis] + s->chunk[axis] : 0;
        carries &= at[axis] == 0;
    }
    return count;
}

void h5_put_chunks(H5File *f, const char *name, const H5Series *s, int64_t record,
                   const void *values, Packer *p) {
    if (!h5_is_sound(f) || !packer_prepare(p, s->level, &f->error))
        return;
    const H5Reporter before = h5_enter();
    const hid_t set = h5_open_series(f, name, s, record + 1);
    const size_t size = H5Tget_size(s->type), all = product(s->shape, 1, s->rank);
    const hid_t transfer = h5_checked(f, H5Pcreate(H5P_DATASET_XFER));
    h5_checked(f,
               H5Pset_btree_ratios(transfer, 0, 1, 1)); /* a node that splits gives up just one */
    hsize_t next[5] = {(hsize_t)record}, at[5];
    for (size_t done = 0, count; done < all && h5_is_sound(f); done += count) {
        memcpy(at, next, sizeof at);
        count = advance(s, next);
        const size_t bytes = pack(p, s->level, (const unsigned char *)values + done * size, count,
                                  product(s->chunk, 1, s->rank), size);
        h5_checked(f, H5Dwrite_chunk(set, transfer, 0, at, bytes, p->packed));
    }
    h5_release(f, transfer);
    h5_release(f, set);
    h5_leave(before);
}
