/* A formula or a mesh as distances and normals on a lattice, whose nodes at rest are cell centres.
 */
#ifndef WISP_PHYSICS_OBSTACLES_SDF_BAKING_H
#define WISP_PHYSICS_OBSTACLES_SDF_BAKING_H

#include "physics/obstacles/body.h"

/* Sets the body's pivot, and either its samples and bounds or, for a formula that moves, its
 * windows. */
void sampling_fill(const Flow *f, Pool *pool, Body *body);

/* A formula has no end, so one that moves is sampled in a window of the lattice that follows the
 * box. Gives `now`, which is placed for time t, the samples of its window. They depend on that
 * place alone, and never on earlier calls. */
void sampling_follow(const Flow *f, const Body *body, GridShape *now, double t);

/* The bounds at rest of the part of the shape that is in the window of `now`. */
Bounds sampling_bounds(const Body *body, const GridShape *now);

#endif
