#include "io/frames/stored_frame.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>

#include "base/fields.h"
#include "io/frames/layout.h"
#include "io/frames/reader.h"
#include "io/hdf5/chunks.h"

enum { CACHED_CHUNKS = 12 }; /* interpolation reads at most 8 around a point */

typedef struct {
    WispField field;
    Block box;      /* empty until it is used */
    double *values; /* NULL if they could not be read */
} CachedChunk;

struct StoredFrame {
    FrameReader *reader; /* NULL if all chunks are cached */
    int64_t record;
    H5Series series[FIELD_NUMBERS];
    pthread_mutex_t lock;
    CachedChunk cache[CACHED_CHUNKS];
    int oldest, last_used;
};

static CachedChunk *load(StoredFrame *f, WispField field, int64_t number, WispError *error) {
    CachedChunk *chunk = &f->cache[f->oldest];
    f->oldest = (f->oldest + 1) % CACHED_CHUNKS;
    free(chunk->values);
    const Block box = layout_chunk_box(&f->series[field], field, number);
    double *values =
        error_calloc(error, block_items(box) * field_components(field), sizeof *values);
    *chunk = (CachedChunk){field, box, values};
    if (values && !frame_reader_box(f->reader, f->record, field, box, WISP_F64, values, error)) {
        free(values);
        chunk->values = NULL;
    }
    return chunk;
}

/* Reads every chunk once, so that damage is reported with its cause, unless that would take
 * minutes. A small frame is then wholly cached, and needs its file no more. */
static bool read_through(StoredFrame *f, uint64_t fields, WispError *error) {
    enum { MOST_CHECKED_CHUNKS = 2048 };
    int64_t total = 0;
    FOR_FIELDS_IN (field, fields)
        total += h5_chunk_count(&f->series[field]);
    FOR_FIELDS_IN (field, total <= MOST_CHECKED_CHUNKS ? fields : 0)
        for (int64_t n = 0; n < h5_chunk_count(&f->series[field]); n++)
            if (!load(f, field, n, error)->values)
                return false;
    if (total <= CACHED_CHUNKS) {
        frame_reader_close(f->reader);
        f->reader = NULL;
    }
    return true;
}

StoredFrame *stored_frame_open(const char *path, int64_t number, StoredFrameInfo *info,
                               WispError *error) {
    StoredFrame *f = error_calloc(error, 1, sizeof *f);
    if (!f)
        return NULL;
    FrameContents contents = {0};
    *f =
        (StoredFrame){frame_reader_open(path, &contents, error), .lock = PTHREAD_MUTEX_INITIALIZER};
    contents.fields &= ~(uint64_t)(1 << WISP_PRESSURE | 1 << WISP_VORTICITY | 1 << WISP_SOLID);
    *info = (StoredFrameInfo){.contents = contents};
    FOR_FIELDS_IN (field, contents.fields)
        f->series[field] = layout_field_shape(&contents.grid, field);
    if (f->reader && frame_reader_find(f->reader, number, &f->record, error) &&
        frame_reader_time(f->reader, f->record, &info->number, &(double){0}, error) &&
        read_through(f, contents.fields, error))
        return f;
    stored_frame_close(f);
    return NULL;
}

void stored_frame_close(StoredFrame *frame) {
    if (!frame)
        return;
    for (int n = 0; n < CACHED_CHUNKS; n++)
        free(frame->cache[n].values);
    frame_reader_close(frame->reader);
    free(frame);
}

static bool holds(const CachedChunk *chunk, WispField field, const int64_t at[3]) {
    bool is_inside = chunk->field == field;
    for (int axis = 0; axis < 3; axis++)
        is_inside &=
            (uint64_t)(at[axis] - chunk->box.first[axis]) < (uint64_t)chunk->box.count[axis];
    return is_inside;
}

static const CachedChunk *chunk_at(StoredFrame *f, WispField field, const int64_t at[3]) {
    for (int n = 0; n < CACHED_CHUNKS; n++, f->last_used = (f->last_used + 1) % CACHED_CHUNKS)
        if (holds(&f->cache[f->last_used], field, at))
            return &f->cache[f->last_used];
    const hsize_t place[5] = {0, (hsize_t)at[2], (hsize_t)at[1], (hsize_t)at[0]};
    return load(f, field, h5_chunk_at(&f->series[field], place), &(WispError){0});
}

void stored_frame_corners(StoredFrame *frame, WispField field, int component,
                          const int64_t ends[2][3], double values[8]) {
    const int components = field_components(field);
    pthread_mutex_lock(&frame->lock);
    const CachedChunk *chunk = chunk_at(frame, field, ends[0]);
    const bool has_all = holds(chunk, field, ends[1]);
    for (int n = 0; n < 8; n++) {
        const int64_t x = ends[n & 1][0], y = ends[n >> 1 & 1][1], z = ends[n >> 2][2];
        if (!has_all)
            chunk = chunk_at(frame, field, (int64_t[]){x, y, z});
        const int64_t cell = block_index(chunk->box, x, y, z);
        values[n] = chunk->values ? chunk->values[cell * components + component] : (double)NAN;
    }
    pthread_mutex_unlock(&frame->lock);
}
