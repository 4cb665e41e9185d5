#include "physics/serialize.h"

#include <limits.h>
#include <string.h>

enum { PIECE_ELEMENTS = 1 << 18 };

enum { STORED_GHOSTS = 2 }; /* layers, on each side of a field */

ShortText serializer_path(const char *group, const char *name) {
    ShortText path;
    text_format(path.text, sizeof path.text, "%s/%s", group, name);
    return path;
}

ShortText serializer_path_along(const char *group, int axis) {
    return serializer_path(group, axis == 0 ? "x" : axis == 1 ? "y" : "z");
}

static bool serializer_ok(const Serializer *s) {
    return !s->failed && engine_ok(s->e);
}

static void move(Serializer *s, const ArchivePiece *piece, void *values) {
    if (serializer_ok(s))
        s->failed = !s->archive->move(s->archive->self, piece, values);
}

void serialize_doubles(Serializer *s, const char *name, double *values, int count) {
    move(s, &(ArchivePiece){name, ARCHIVE_DOUBLE, 1, {count}, .count = {count}}, values);
}

void serialize_count(Serializer *s, const char *name, int64_t *value) {
    move(s, &(ArchivePiece){name, ARCHIVE_COUNT, 1, {1}, .count = {1}}, value);
}

void serialize_int(Serializer *s, const char *name, int *value) {
    int64_t wide = *value;
    serialize_count(s, name, &wide);
    *value = wide < INT_MAX ? (int)wide : INT_MAX;
}

void serialize_flag(Serializer *s, const char *name, bool *value) {
    int64_t wide = *value;
    serialize_count(s, name, &wide);
    *value = wide != 0;
}

/* The length of nearly equal pieces of at most `most`. A short last piece would be padded on disk.
 */
static int64_t piece_length(int64_t total, int64_t most) {
    const int64_t pieces = (total + most - 1) / most;
    return (total + pieces - 1) / pieces;
}

void serialize_array(Serializer *s, const char *name, Array reals) {
    const int64_t length = piece_length(reals.count, PIECE_ELEMENTS);
    Pool pool = {0};
    Real *values = pool_host(s->e, &pool, length * reals.size, NULL);
    for (int64_t first = 0; first < reals.count && serializer_ok(s); first += length) {
        const int64_t count = reals.count - first < length ? reals.count - first : length;
        const Array part = array_part(s->e, reals, first, count);
        if (!s->archive->restores)
            array_download(s->e, values, part);
        move(s, &(ArchivePiece){name, ARCHIVE_REAL, 1, {reals.count}, {first}, {count}}, values);
        if (serializer_has_restored(s))
            array_upload(s->e, part, values);
    }
    pool_free(s->e, &pool);
}

/* An item that is a box of points, and where they lie in an array. */
typedef struct {
    const char *name;
    Box box;
    Grid grid;
    Array storage;
    int64_t origin; /* the element of point (0, 0, 0) */
} Block;

/* Some rows of one plane. `values` has room for them with their padding, which is removed or
 * put back in place. */
static void serialize_rows(Serializer *s, const Block *b, Point first, int rows, char *values) {
    const int64_t size = b->storage.size, length = box_length(b->box, 0), stride = b->grid.row;
    const int64_t reals = size / (int64_t)sizeof(Real);
    const ArchivePiece piece = {b->name,
                                ARCHIVE_REAL,
                                reals > 1 ? 4 : 3,
                                {box_length(b->box, 2), box_length(b->box, 1), length, reals},
                                {first.k - b->box.low[2], first.j - b->box.low[1]},
                                {1, rows, length, reals}};
    const Array part = array_part(s->e, b->storage, b->origin + grid_index(&b->grid, first),
                                  (rows - 1) * stride + length);
    if (!s->archive->restores) {
        array_download(s->e, values, part);
        for (int j = 1; j < rows; j++)
            memmove(values + j * length * size, values + j * stride * size, length * size);
    }
    move(s, &piece, values);
    if (!serializer_has_restored(s))
        return;
    for (int j = rows - 1; j >= 0; j--) {
        memmove(values + j * stride * size, values + j * length * size, length * size);
        memset(values + (j * stride + length) * size, 0, (stride - length) * size);
    }
    array_upload(s->e, part, values);
}

static void serialize_block(Serializer *s, const Block *b) {
    const int *low = b->box.low, *high = b->box.high;
    const int rows = (int)piece_length(box_length(b->box, 1), PIECE_ELEMENTS / b->grid.row + 1);
    Pool pool = {0};
    char *values = pool_host(s->e, &pool, b->storage.size * rows * b->grid.row, NULL);
    for (int k = low[2]; k < high[2]; k++)
        for (int j = low[1]; j < high[1] && serializer_ok(s); j += rows)
            serialize_rows(s, b, point_of(low[0], j, k), int_min(rows, high[1] - j), values);
    pool_free(s->e, &pool);
}

void serialize_field(Serializer *s, const char *name, const Grid *g, View field) {
    Block block = {name, grid_cells(g), *g, field_array(g, field), field_first(g)};
    FOR_AXES (axis, g) {
        block.box.low[axis] -= STORED_GHOSTS;
        block.box.high[axis] += STORED_GHOSTS;
    }
    serialize_block(s, &block);
}

void serialize_velocity(Serializer *s, const char *group, const Grid *g, Velocity u) {
    FOR_AXES (axis, g)
        serialize_field(s, serializer_path_along(group, axis).text, g, u.along[axis]);
}

void serialize_cells(Serializer *s, const char *name, const Grid *g, Array cells) {
    Block block = {name, grid_cells(g), *g, cells, 0};
    block.grid.row = g->n[0];
    block.grid.plane = g->n[0] * g->n[1];
    serialize_block(s, &block);
}
