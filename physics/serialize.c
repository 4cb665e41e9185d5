#include "physics/serialize.h"

#include <limits.h>

#include "engine/gather.h"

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

/* Only the rank that has the file has these functions of the archive. */
static void move(Serializer *s, const ArchivePiece *piece, void *values) {
    if (!serializer_ok(s))
        return;
    s->failed = s->archive->move && !s->archive->move(s->archive->self, piece, values);
    ranks_broadcast(s->e, &s->failed, sizeof s->failed);
}

bool serializer_finds(const Serializer *s, const char *name) {
    const Archive *archive = s->archive;
    return serializer_has_restored(s) &&
           ranks_any(s->e, archive->contains && archive->contains(archive->self, name));
}

static void move_numbers(Serializer *s, const char *name, ArchiveType type, void *values,
                         int count) {
    move(s, &(ArchivePiece){name, type, 1, {count}, .count = {count}}, values);
    if (serializer_has_restored(s))
        ranks_broadcast(s->e, values, 8 * (int64_t)count);
}

void serialize_doubles(Serializer *s, const char *name, double *values, int count) {
    move_numbers(s, name, ARCHIVE_DOUBLE, values, count);
}

void serialize_count(Serializer *s, const char *name, int64_t *value) {
    move_numbers(s, name, ARCHIVE_COUNT, value, 1);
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
    const int64_t pieces = total > most ? (total + most - 1) / most : 1;
    return (total + pieces - 1) / pieces;
}

/* `values` has room for the rows. */
static void move_rows(Serializer *s, const ArchivePiece *piece, const GridArray *array, Box rows,
                      void *values) {
    if (!s->archive->restores)
        rows_gather(s->e, array, rows, values);
    move(s, piece, values);
    if (serializer_has_restored(s))
        rows_scatter(s->e, array, rows, values);
}

void serialize_array(Serializer *s, const char *name, const Grid *line, Array reals) {
    const int64_t total = line->n[0], length = piece_length(total, PIECE_ELEMENTS);
    Pool pool = {0};
    Real *values = pool_host(s->e, &pool, length * reals.size, NULL);
    for (int64_t first = 0; first < total && serializer_ok(s); first += length) {
        const int64_t count = total - first < length ? total - first : length;
        move_rows(s, &(ArchivePiece){name, ARCHIVE_REAL, 1, {total}, {first}, {count}},
                  &(GridArray){*line, reals, 0},
                  (Box){{(int)first, 0, 0}, {(int)(first + count), 1, 1}}, values);
    }
    pool_free(s->e, &pool);
}

/* A box of points, in pieces of some rows of one plane. */
static void serialize_box(Serializer *s, const char *name, const GridArray *array, Box box) {
    const int64_t size = array->storage.size, reals = size / (int64_t)sizeof(Real);
    const int length = box_length(box, 0), height = box_length(box, 1);
    const int most = (int)piece_length(height, PIECE_ELEMENTS / int_max(length, 1) + 1);
    Pool pool = {0};
    void *values = pool_host(s->e, &pool, size * most * length, NULL);
    for (int k = box.low[2]; k < box.high[2]; k++)
        for (int j = box.low[1]; j < box.high[1] && serializer_ok(s); j += most) {
            const int count = int_min(most, box.high[1] - j);
            const ArchivePiece piece = {name,
                                        ARCHIVE_REAL,
                                        reals > 1 ? 4 : 3,
                                        {box_length(box, 2), height, length, reals},
                                        {k - box.low[2], j - box.low[1]},
                                        {1, count, length, reals}};
            move_rows(s, &piece, array, (Box){{box.low[0], j, k}, {box.high[0], j + count, k + 1}},
                      values);
        }
    pool_free(s->e, &pool);
}

void serialize_field(Serializer *s, const char *name, const Grid *g, View field) {
    Box box = grid_cells(g);
    FOR_AXES (axis, g) {
        box.low[axis] -= STORED_GHOSTS;
        box.high[axis] += STORED_GHOSTS;
    }
    serialize_box(s, name, &(GridArray){*g, field_array(g, field), field_first(g)}, box);
    if (serializer_has_restored(s))
        halo_exchange(s->e, g, &field, 1, (Halo){.depth = FIELD_GHOSTS});
}

void serialize_velocity(Serializer *s, const char *group, const Grid *g, Velocity u) {
    FOR_AXES (axis, g)
        serialize_field(s, serializer_path_along(group, axis).text, g, u.along[axis]);
}

void serialize_cells(Serializer *s, const char *name, const Grid *g, Array cells) {
    GridArray array = {*g, cells, 0};
    array.grid.row = box_length(grid_block(g), 0);
    array.grid.plane = array.grid.row * box_length(grid_block(g), 1);
    serialize_box(s, name, &array, grid_cells(g));
}

void serialize_cell_box(Serializer *s, const char *name, const Grid *g, Box *cells) {
    double ends[2][3];
    for (int axis = 0; axis < 3; axis++) {
        ends[0][axis] = cells->low[axis];
        ends[1][axis] = cells->high[axis];
    }
    serialize_doubles(s, name, (double *)ends, 6);
    for (int axis = 0; axis < 3; axis++) {
        cells->low[axis] = (int)fmin(fmax(ends[0][axis], 0), g->n[axis]);
        cells->high[axis] = (int)fmin(fmax(ends[1][axis], 0), g->n[axis]);
    }
}
