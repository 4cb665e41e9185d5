#include "engine/deep_halo.h"

#include <limits.h>

#include "engine/deep_halo_kernels.h"
#include "engine/exchange.h"

_Static_assert((int)DEEP_HALO_FIELDS < (int)EXCHANGE_COPIES, "the last copy is the visitors'");

/* No halo need go past the far side of the grid, or on a periodic axis past half a period. */
DeepHalo deep_halo_open(Engine *e, const Grid *g, double depth) {
    int useful = 0;
    FOR_AXES (axis, g)
        if (grid_is_split(g, axis))
            useful = int_max(useful, g->n[axis] / (g->periodic >> axis & 1 ? 2 : 1) + 4);
    DeepHalo h = {e, *g, *g, .depth = (int)fmin(fmax(ceil(depth), 0), useful)};
    if (h.depth <= g->halo)
        return h;
    h.grid.halo = (short)int_min(h.depth, SHRT_MAX);
    h.grid = field_layout(h.grid);
    ENGINE_REQUIRE(e, h.depth <= SHRT_MAX && field_elements(&h.grid) <= INT_MAX,
                   "a step reaches %d cells into other ranks' blocks; take shorter steps", h.depth);
    return h;
}

static int element_size(int use) {
    return use & OF_INTS ? sizeof(int) : sizeof(Real);
}

static Box with_ghosts(const Grid *g, int layers) {
    Box all = grid_cells(g);
    FOR_AXES (axis, g) {
        all.low[axis] -= layers;
        all.high[axis] += FIELD_GHOSTS;
    }
    return all;
}

static void copy_block(Engine *e, RelayoutArgs args, int use) {
    const Grid *g = &args.to_grid;
    args.is_wide = element_size(use) == 8;
    LAUNCH(e, deep_halo_copy, grid_near(g, with_ghosts(g, FIELD_GHOSTS), FIELD_GHOSTS), &args);
}

static void exchange(const DeepHalo *h, View field, int use) {
    halo_exchange(h->e, &h->grid, &field, 1, (Halo){h->depth, .size = element_size(use)});
}

static View new_copy(DeepHalo *h, View field, int use) {
    const int size = element_size(use);
    const Array room = array_reserve(h->e, &engine_exchange(h->e)->copies[h->count],
                                     field_elements(&h->grid) * size);
    const View copy = array_part(h->e, room, field_first(&h->grid) * size, size).view;
    copy_block(h->e, (RelayoutArgs){h->grid, h->original, copy, .from = field}, use);
    return copy;
}

View deep_halo_view(DeepHalo *h, View field, int use) {
    if (h->grid.halo == h->original.halo || !field.address) {
        if (use & READ_FAR && field.address)
            exchange(h, field, use);
        return field;
    }
    int n = 0;
    while (n < h->count && h->fields[n].address != field.address)
        n++;
    if (!ENGINE_REQUIRE(h->e, n < DEEP_HALO_FIELDS, "it takes up to %d fields", DEEP_HALO_FIELDS))
        return field;
    if (n == h->count) {
        h->copies[n] = new_copy(h, field, use);
        h->fields[h->count++] = field;
    }
    if (use & (READ_FAR | READ_FAR_FILLED) && !(h->uses[n] & (READ_FAR | READ_FAR_FILLED)))
        exchange(h, h->copies[n], use);
    h->uses[n] |= use;
    return h->copies[n];
}

void deep_halo_close(DeepHalo *h) {
    for (int n = 0; n < h->count; n++)
        if (h->uses[n] & WRITTEN)
            copy_block(h->e,
                       (RelayoutArgs){h->original, h->grid, h->fields[n], .from = h->copies[n]},
                       h->uses[n]);
    h->count = 0;
}

/* A component that does not count is replaced by one that does, which is then in the cache. */
double deep_halo_reach(Engine *e, const Grid *g, const View components[3], double gain,
                       double margin) {
    int split = -1;
    FOR_AXES (axis, g)
        split = grid_is_split(g, axis) ? axis : split;
    if (split < 0 || !engine_exchange(e))
        return 0;
    const Box block = grid_block(g);
    ReachArgs args = {*g, .gain = (Real)gain};
    for (int axis = 0; axis < 3; axis++) {
        args.components[axis] = components[grid_is_split(g, axis) ? axis : split];
        args.low[axis] =
            grid_has_neighbor(g, axis, 0) ? (Real)(block.low[axis] + margin) : -REAL_MAX;
        args.high[axis] =
            grid_has_neighbor(g, axis, 1) ? (Real)(block.high[axis] - margin) : REAL_MAX;
    }
    const Scalar result = engine_exchange(e)->parts;
    Real reach;
    GRID_REDUCE(e, g, result, deep_halo_displacement, with_ghosts(g, 1), &args);
    scalar_download(e, &reach, result, sizeof reach);
    return (double)reach;
}
