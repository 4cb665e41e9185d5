#include "engine/gather.h"

static Box part_of(const Grid *g, Box rows, int rank) {
    if (!grid_is_distributed(g))
        return rank == 0 ? rows : box_of(0, 0, 0);
    const Grid theirs = grid_partitioned(*g, grid_partition(g), rank, g->halo);
    return grid_own(&theirs, rows);
}

/* Strides are in bytes. */
static void copy_rows(char *to, int64_t to_stride, const char *from, int64_t from_stride,
                      int64_t bytes, int rows) {
    for (int j = 0; j < rows; j++)
        memcpy(to + j * to_stride, from + j * from_stride, (size_t)bytes);
}

/* Between the engine and `packed`, which has no padding between the rows. */
static void transfer_own(Engine *e, const GridArray *a, Box own, char *packed, bool uploads) {
    if (box_points(own) == 0)
        return;
    const int rows = box_length(own, 1);
    const int64_t size = a->storage.size, length = box_length(own, 0), stride = a->grid.row;
    const int first = grid_index(&a->grid, point_of(own.low[0], own.low[1], own.low[2]));
    const Array span = array_part(e, a->storage, a->origin + first, (rows - 1) * stride + length);
    Pool pool = {0};
    char *padded = pool_host(e, &pool, span.count * size, NULL);
    if (padded && uploads) {
        copy_rows(padded, stride * size, packed, length * size, length * size, rows);
        array_upload(e, span, padded);
    } else if (padded) {
        array_download(e, padded, span);
        copy_rows(packed, length * size, padded, stride * size, length * size, rows);
    }
    pool_free(e, &pool);
}

/* On rank 0, between `values` and the ranks' packed parts, which follow one another in `parts`. */
static void interleave(Engine *e, const GridArray *a, Box rows, char *values, char *parts,
                       bool into_values) {
    const int64_t size = a->storage.size, stride = box_length(rows, 0) * size;
    for (int rank = 0; rank < engine_ranks(e) && engine_rank(e) == 0; rank++) {
        const Box part = part_of(&a->grid, rows, rank);
        if (box_points(part) == 0)
            continue;
        const int64_t bytes = box_length(part, 0) * size;
        char *corner =
            values + (part.low[1] - rows.low[1]) * stride + (part.low[0] - rows.low[0]) * size;
        if (into_values)
            copy_rows(corner, stride, parts, bytes, bytes, box_length(part, 1));
        else
            copy_rows(parts, bytes, corner, stride, bytes, box_length(part, 1));
        parts += box_points(part) * size;
    }
}

static void communicate(Engine *e, const GridArray *a, Box rows, char *parts, bool gathers) {
    const int own = engine_rank(e);
    for (int rank = own; rank < (own == 0 ? engine_ranks(e) : own + 1); rank++) {
        const int64_t bytes = box_points(part_of(&a->grid, rows, rank)) * a->storage.size;
        const int other = own == 0 ? rank : 0;
        if (rank > 0 && gathers == (own == 0))
            ranks_receive(e, other, parts, bytes);
        else if (rank > 0)
            ranks_send(e, other, parts, bytes);
        parts += bytes;
    }
    ranks_wait(e);
}

void rows_gather(Engine *e, const GridArray *from, Box rows, void *values) {
    Pool pool = {0};
    char *parts = pool_host(e, &pool, box_points(rows) * from->storage.size, NULL);
    if (parts) {
        transfer_own(e, from, part_of(&from->grid, rows, engine_rank(e)), parts, false);
        communicate(e, from, rows, parts, true);
        interleave(e, from, rows, values, parts, true);
    }
    pool_free(e, &pool);
}

void rows_scatter(Engine *e, const GridArray *to, Box rows, void *values) {
    Pool pool = {0};
    char *parts = pool_host(e, &pool, box_points(rows) * to->storage.size, NULL);
    if (parts) {
        interleave(e, to, rows, values, parts, false);
        communicate(e, to, rows, parts, false);
        transfer_own(e, to, part_of(&to->grid, rows, engine_rank(e)), parts, true);
    }
    pool_free(e, &pool);
}
