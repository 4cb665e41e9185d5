#include "physics/smoke/sealed_regions.h"

#include "engine/components.h"
#include "physics/boundary/patches.h"

/* The slot that stands for all cells that are solid or that reach an open side. */
enum { UNSEALED = 0 };

/* A union-find forest over the slots, in which no parent comes after its child. */
typedef struct {
    const Domain *d;
    const RegionIndex *index;
    int *parents;
    const Real *open[3], *distance; /* by slot; NULL without obstacles */
} Forest;

static int root_of(int *parents, int slot) {
    for (; parents[slot] != slot; slot = parents[slot])
        parents[slot] = parents[parents[slot]];
    return slot;
}

static void unite(int *parents, int slot, int other) {
    const int a = root_of(parents, slot), b = root_of(parents, other);
    parents[int_max(a, b)] = int_min(a, b);
}

/* The sides of the box act as those of this rank's block, since only fluid lies between the two. */
static void connect_cell(const Forest *forest, Point at, int slot) {
    const Domain *d = forest->d;
    bool is_solid = forest->distance && forest->distance[slot] <= 0;
    FOR_DIRECTIONS (direction, &d->grid) {
        const int axis = direction / 2, end = direction % 2, step = grid_step(&d->grid, axis);
        if (forest->distance && forest->open[axis][slot + end * step] == 0)
            continue;
        is_solid = false;
        const int last = box_length(forest->index->box, axis) - 1;
        if (point_along(at, axis) != forest->index->box.low[axis] + end * last) {
            if (end == 0)
                unite(forest->parents, slot, slot - step);
        } else if (domain_touches_side(d, axis, end) && side_is_open_at(d, direction, at)) {
            unite(forest->parents, slot, UNSEALED);
        } else if (d->sides[axis][end] == SIDE_PERIODIC && end == 0 &&
                   !grid_is_split(&d->grid, axis)) {
            unite(forest->parents, slot, slot + last * step);
        }
    }
    if (is_solid)
        unite(forest->parents, slot, UNSEALED);
}

static const Real *download_slots(const Domain *d, Pool *pool, const SealedRegions *regions,
                                  View field) {
    Real *values = pool_host(d->e, pool, regions->size * (int64_t)sizeof(Real), NULL);
    const int64_t first = field_first(&d->grid) + regions->index.first;
    array_download(d->e, values,
                   array_part(d->e, field_array(&d->grid, field), first, regions->size));
    return values;
}

static int slot_in_box(const SealedRegions *regions, Point at) {
    return grid_index(&regions->index.grid, at) - regions->index.first;
}

/* Once the forest holds the labels. */
static int side_label(const void *self, Point cell, int axis, int end) {
    const Forest *forest = self;
    const int slot = region_slot(forest->index, cell);
    const int face = slot + end * grid_step(&forest->d->grid, axis);
    return forest->distance && forest->open[axis][face] == 0 ? -1 : forest->parents[slot];
}

/* The labels first hold the forest. Each cell then takes its parent's label, or a new one. */
static void label_cells(const Domain *d, const Obstacles *o, SealedRegions *regions) {
    Pool pool = {0};
    int *labels = regions->labels;
    Forest forest = {d, &regions->index, .parents = labels};
    if (o->cut_cells.present) {
        forest.distance = download_slots(d, &pool, regions, o->cut_cells.distance);
        FOR_AXES (axis, &d->grid)
            forest.open[axis] =
                download_slots(d, &pool, regions, o->cut_cells.aperture.along[axis]);
    }
    if (engine_ok(d->e)) {
        FOR_POINTS (at, regions->index.box)
            labels[slot_in_box(regions, at)] = slot_in_box(regions, at);
        FOR_POINTS (at, regions->index.box)
            connect_cell(&forest, at, slot_in_box(regions, at));
        FOR_POINTS (at, regions->index.box) {
            const int slot = slot_in_box(regions, at);
            labels[slot] = labels[slot] == slot ? ++regions->count : labels[labels[slot]];
        }
    }
    const int *joined =
        components_join(d->e, &pool, &d->grid, &regions->count, side_label, &forest);
    for (int slot = 0; joined && slot < regions->size; slot++)
        labels[slot] = joined[labels[slot]];
    pool_free(d->e, &pool);
}

/* A region that touches a side of the box goes on to the side of the block. */
static void find_bounds(const Domain *d, const SealedRegions *regions) {
    const Box box = regions->index.box;
    FOR_POINTS (at, box) {
        const int n = regions->labels[slot_in_box(regions, at)] - 1;
        const Box cell = {{at.i, at.j, at.k}, {at.i + 1, at.j + 1, at.k + 1}};
        if (n >= 0)
            regions->bounds[n] = box_union(regions->bounds[n], cell);
    }
    for (Box *bounds = regions->bounds; bounds < regions->bounds + regions->count; bounds++)
        FOR_AXES (axis, &d->grid) {
            if (box_points(*bounds) > 0 && bounds->low[axis] == box.low[axis])
                bounds->low[axis] = 0;
            if (box_points(*bounds) > 0 && bounds->high[axis] == box.high[axis])
                bounds->high[axis] = d->grid.n[axis];
        }
}

/* The cells of this rank's block that are near an obstacle, or else nearest to those. */
static Box labelled_cells(const Domain *d, const Obstacles *o) {
    const Box block = grid_block(&d->grid);
    Box box = obstacles_points(d, o, AT_CENTERS);
    if (box_points(box) == 0)
        box = box_of(1, 1, 1);
    for (int axis = 0; axis < 3; axis++) {
        box.low[axis] = int_max(int_min(box.low[axis], block.high[axis] - 1), block.low[axis]);
        box.high[axis] = int_min(int_max(box.high[axis], box.low[axis] + 1), block.high[axis]);
    }
    return box;
}

SealedRegions sealed_regions_find(const Domain *d, const Obstacles *o, Pool *pool) {
    const Grid *g = &d->grid;
    const Box box = labelled_cells(d, o);
    const int first = grid_index(g, point_of(box.low[0], box.low[1], box.low[2])) - 1;
    const int last = grid_index(g, point_of(box.high[0], box.high[1], box.high[2]));
    SealedRegions regions = {{*g, box, first}, .size = last - first};
    regions.labels = pool_host(d->e, pool, regions.size * (int64_t)sizeof(int), NULL);
    label_cells(d, o, &regions);
    regions.bounds = pool_host(d->e, pool, regions.count * (int64_t)sizeof(Box), NULL);
    if (!engine_ok(d->e))
        return (SealedRegions){0};
    find_bounds(d, &regions);
    return regions;
}
