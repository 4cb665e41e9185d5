/* Fields on a distributed grid: the exchange of their halos, and launches over the whole grid. On a
 * grid that is not distributed there is no exchange, and these are ordinary launches. */
#ifndef WISP_ENGINE_HALO_H
#define WISP_ENGINE_HALO_H

#include "base/partition.h"
#include "engine/field.h"
#include "engine/ranks.h"

/* A grid of which each of the engine's ranks owns one block. `halo` is at least FIELD_GHOSTS. */
Grid grid_distributed(const Engine *e, Grid whole, int halo);
/* The same with a given partition, as one rank sees it. */
Grid grid_partitioned(Grid whole, Partition partition, int rank, int halo);
/* A vector of n elements of which each rank owns a consecutive share, with no halo. */
Grid grid_distributed_line(const Engine *e, int n);

static inline Partition grid_partition(const Grid *g) {
    return (Partition){{g->parts[0], g->parts[1], g->parts[2]}};
}

/* Whether another block lies beyond the lower (end = 0) or the upper side of this rank's. */
static inline bool grid_has_neighbor(const Grid *g, int axis, int end) {
    return grid_is_split(g, axis) &&
           (g->periodic >> axis & 1 || (end ? g->after : g->before)[axis] > 0);
}

/* The points of a box in this rank's block that are more than `layers` from any other block. */
Box grid_core(const Grid *g, Box box, int layers);
/* Cuts the next slab off `rest`, until only `core` is left. That must be within it, and not empty.
 */
bool box_peel(Box *rest, Box core, Box *slab);

/* The part of a halo that a kernel will read. */
typedef struct {
    int depth;         /* in layers; no more than the grid's halo are filled */
    int skipped_axes;  /* a bit for each axis across which it reads nothing */
    bool skips_edges;  /* whether it reads only along the axes, and never diagonally */
    const Box *within; /* unless NULL, it reads no point outside */
    int size;          /* of an element: 4 or 8 bytes, or 0 for a Real */
} Halo;

enum { HALO_FIELDS = 4 };

/* Collective. Fills the halos of up to HALO_FIELDS fields with their owners' values, which on a
 * split periodic axis are the periodic images. It only starts the transfers. They are complete
 * before any later work on the engine reads the halos. */
void halo_exchange(Engine *e, const Grid *g, const View *fields, int count, Halo halo);

/* Collective. `field` is on the grid `whole`, which is not distributed. Each rank has set the
 * points of `box` that it would own on the grid `split`, and now gets all the others. */
void halo_gather_all(Engine *e, const Grid *split, const Grid *whole, View field, Box box);

/* As LAUNCH and REDUCE, over the points of the box that this rank owns. The second is collective,
 * and its result is that of all the points.
 *
 * While an exchange is in flight, the points that are further than its depth from the halo go
 * first. So a kernel must not read further than that in the fields of the last exchange. */
#define GRID_LAUNCH(e, g, name, box, ...) \
    OVERLAPPED_LAUNCH(e, g, name, grid_own(g, box), __VA_ARGS__)
#define GRID_REDUCE(e, g, result, name, box, ...)                               \
    do {                                                                        \
        Overlap o_ = overlap_begin(e, g, grid_own(g, box));                     \
        while (overlap_next(&o_))                                               \
            REDUCE(e, overlap_result(&o_, result), name, o_.part, __VA_ARGS__); \
        if (grid_is_distributed(g))                                             \
            COMBINE_PARTS(e, result, name, o_.results, o_.count);               \
    } while (0)

/* The same for a box that may reach into the halo, as from grid_near. */
#define OVERLAPPED_LAUNCH(e, g, name, box, ...)                     \
    for (Overlap o_ = overlap_begin(e, g, box); overlap_next(&o_);) \
    LAUNCH(e, name, o_.part, __VA_ARGS__)

/* The parts of one such launch: the interior, and then the slabs around it. */
typedef struct {
    Engine *e;
    Box part, rest, interior;
    int count;      /* of the parts so far */
    bool is_split;  /* whether there is an interior */
    Scalar results; /* of the parts, if the grid is distributed */
} Overlap;

Overlap overlap_begin(Engine *e, const Grid *g, Box box);
bool overlap_next(Overlap *o);

static inline Scalar overlap_result(const Overlap *o, Scalar whole) {
    return o->results.address ? scalar_after(o->results, o->count - 1) : whole;
}

#endif
