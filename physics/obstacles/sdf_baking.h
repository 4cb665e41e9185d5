/* Bakes a formula or a mesh into signed distances and normals on a lattice. With the shape at rest,
 * the lattice's nodes are the cell centres. */
#ifndef WISP_PHYSICS_OBSTACLES_SDF_BAKING_H
#define WISP_PHYSICS_OBSTACLES_SDF_BAKING_H

#include "physics/obstacles/body.h"

/* Sets the body's pivot, and either its samples and bounds or, for a formula that moves, its
 * windows. */
void sdf_bake(const Domain *d, Pool *pool, Body *body);

/* That leaves out the pivot of a formula that needs none to be placed. This sets it. */
void sdf_find_center(const Domain *d, Body *body);

/* A formula may be unbounded, so one that moves is baked in a window of the lattice that follows
 * the box. This gives `now`, which is placed for time t, the samples of its window. They depend on
 * that place and that time alone, and never on earlier calls. */
void sdf_update_window(const Domain *d, const Body *body, GridShape *now, double t);

/* The bounds at rest of the part of the shape that is in the window of `now`. */
Bounds sdf_window_bounds(const Body *body, const GridShape *now);

/* What a formula of t adds to the body's speed, m/s, and to its travel, in cells. */
double sdf_window_speed(const Body *body, const GridShape *now);
double sdf_window_travel(const Body *body, const GridShape *before, const GridShape *after);

/* The velocity at which a series of meshes moves as a whole, at rest, m/s. */
Vec3 sdf_window_drift(const Body *body, const GridShape *now);

#endif
