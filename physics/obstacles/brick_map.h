/* The samples of a signed distance on a lattice, as a narrow band. The lattice is cut into bricks
 * of BRICK_SIDE nodes a side. All bricks that are wholly outside the band share one stored brick,
 * and so do all that are wholly inside. So the memory goes with the surface, and not with the
 * volume. */
#ifndef WISP_PHYSICS_OBSTACLES_BRICK_MAP_H
#define WISP_PHYSICS_OBSTACLES_BRICK_MAP_H

#include "physics/domain.h"
#include "physics/mesh/distance.h"

/* On the host. A sample's distance is NaN where a formula is not finite. */
typedef struct {
    const Domain *d; /* whose fault a lack of memory is */
    Box nodes, bricks;
    Box brick;  /* the nodes of one */
    float band; /* the distance of a sample outside the band */
    int *table; /* the number of each brick among those stored */
    DistanceSample *samples;
    int count, capacity; /* of the stored bricks */
} BrickMap;

/* All outside. */
BrickMap brick_map_create(const Domain *d, const int nodes[3], double band);
void brick_map_free(BrickMap *map);

/* The last bricks along an axis also ask for nodes beyond the lattice, whose values do not count.
 */
typedef DistanceSample NodeSampler(const void *self, Point node);
void brick_map_sample(BrickMap *map, Point brick, NodeSampler *sample, const void *self);
void brick_map_copy(BrickMap *to, Point brick, const BrickMap *from, Point from_brick);
DistanceSample brick_map_at(const BrickMap *map, Point node);

/* On the engine, as a GridShape reads it. Initialise it to {0}. */
typedef struct {
    Array table, samples;
    Box solid;           /* holds the nodes at or under the surface */
    bool has_non_finite; /* such a node counts as far outside */
} BakedBricks;

/* It keeps the arrays if they have room. */
void bricks_upload(BakedBricks *to, const BrickMap *map);
void bricks_free(Engine *e, BakedBricks *bricks);

#endif
