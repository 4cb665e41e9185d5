/* Random grids, partitions and halos. Every point holds its own number, so each that an exchange
 * delivers can be checked against where it should have come from. */
#include "engine/deep_halo.h"
#include "engine/random.h"
#include "tests/ranks/checks.h"

enum { TRIALS = 60, UNSET = -1 };

typedef struct {
    Engine *e;
    Uint64 seed, draws;
    Grid grid;
    Pool pool;
    WispError *error;
} HaloTrial;

static int draw(HaloTrial *t, int count) {
    return (int)(random_bits(t->seed, t->draws++) % (Uint64)count);
}

static Grid random_grid(HaloTrial *t) {
    const int dimensions = 2 + draw(t, 2);
    int64_t cells[3] = {1, 1, 1};
    Partition p = {{1, 1, 1}};
    for (int n = 0, first = draw(t, dimensions), left = engine_ranks(t->e); n < dimensions; n++) {
        const int axis = (first + n) % dimensions;
        p.parts[axis] = n == dimensions - 1 ? left : 1 + draw(t, left);
        left /= p.parts[axis];
        cells[axis] = p.parts[axis] + draw(t, 12);
    }
    Grid whole = field_grid(cells, dimensions);
    whole.periodic = draw(t, 1 << dimensions);
    return grid_partitioned(whole, p, engine_rank(t->e), 2 + draw(t, 4));
}

static Box grown(const Grid *g, Box box, int layers) {
    FOR_AXES (axis, g) {
        box.low[axis] -= layers;
        box.high[axis] += layers;
    }
    return box;
}

static bool wraps(const Grid *g, int axis) {
    return grid_is_split(g, axis) && g->periodic >> axis & 1;
}

/* Periodic images across split axes have the same number. */
static Real number_of_point(const Grid *g, Point at) {
    int number = 0;
    FOR_AXES (axis, g) {
        const int n = g->n[axis], index = point_along(at, axis);
        number = 32 * number + 2 + (wraps(g, axis) ? (index + 32 * n) % n : index);
    }
    return (Real)number;
}

/* The points within `depth` of the block that some rank owns. */
static Box reach_of(const Grid *g, int depth) {
    const Box ghosts = grown(g, grid_cells(g), FIELD_GHOSTS), near = grown(g, grid_block(g), depth);
    Box box = grid_near(g, ghosts, depth);
    FOR_AXES (axis, g)
        if (wraps(g, axis) && box_points(grid_block(g)) > 0) {
            box.low[axis] = near.low[axis];
            box.high[axis] = near.high[axis];
        }
    return box;
}

static View numbered_field(HaloTrial *t) {
    const Grid *g = &t->grid;
    const View field = field_zeros(t->e, &t->pool, g);
    Real *values = field_download(t->e, &t->pool, g, field);
    const Box own = reach_of(g, 0);
    for (int64_t n = 0; n < field_elements(g); n++)
        values[n - field_first(g)] = UNSET;
    FOR_POINTS (at, own)
        values[grid_index(g, at)] = number_of_point(g, at);
    field_upload(t->e, g, field, values);
    return field;
}

static bool contains(Box box, Point at) {
    return box_points(
        box_intersection(box, (Box){{at.i, at.j, at.k}, {at.i + 1, at.j + 1, at.k + 1}}));
}

static bool is_promised(const Grid *g, const Halo *halo, Point at) {
    const Box own = reach_of(g, 0);
    int crossings = 0;
    FOR_AXES (axis, g) {
        const int index = point_along(at, axis);
        const bool crosses = index < own.low[axis] || index >= own.high[axis];
        if (crosses && halo->skipped_axes >> axis & 1)
            return false;
        crossings += crosses;
    }
    return (crossings < 2 || !halo->skips_edges) && (!halo->within || contains(*halo->within, at));
}

static void compare(HaloTrial *t, const Grid *g, View field, const Halo *halo) {
    const Real *values = field_download(t->e, &t->pool, g, field);
    const Box box = values ? reach_of(g, halo->depth) : box_of(0, 0, 0);
    FOR_POINTS (at, box)
        if (is_promised(g, halo, at) && values[grid_index(g, at)] != number_of_point(g, at))
            error_set(t->error, WISP_FAILED, "seed %d: the point %d, %d, %d holds %g", (int)t->seed,
                      at.i, at.j, at.k, (double)values[grid_index(g, at)]);
}

static void try_exchange(HaloTrial *t) {
    const Grid *g = &t->grid;
    Box within = grid_cells(g);
    FOR_AXES (axis, g) {
        within.low[axis] += draw(t, 6) - 3;
        within.high[axis] += draw(t, 6) - 3;
    }
    Halo halo = {.depth = 1 + draw(t, g->halo)};
    halo.skipped_axes = draw(t, 3) ? 0 : draw(t, 8);
    halo.skips_edges = draw(t, 2);
    halo.within = draw(t, 3) ? NULL : &within;
    const View fields[2] = {numbered_field(t), numbered_field(t)};
    halo_exchange(t->e, g, fields, 2, halo);
    for (int n = 0; n < 2; n++)
        compare(t, g, fields[n], &halo);
}

static void try_deep_halo(HaloTrial *t) {
    const View field = numbered_field(t);
    DeepHalo h = deep_halo_open(t->e, &t->grid, 1 + draw(t, 16));
    const View copy = deep_halo_view(&h, field, READ_FAR);
    compare(t, &h.grid, copy, &(Halo){.depth = h.depth});
    deep_halo_close(&h);
}

bool check_halos(Engine *e, WispError *error) {
    for (int seed = 0; seed < TRIALS && ranks_agree(e, error); seed++) {
        HaloTrial t = {e, (Uint64)seed, .error = error};
        t.grid = random_grid(&t);
        try_exchange(&t);
        try_deep_halo(&t);
        pool_free(e, &t.pool);
    }
    return ranks_agree(e, error);
}
