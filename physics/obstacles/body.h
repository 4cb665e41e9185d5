/* Body: one of the scene's shapes in the grid's coordinates, and its motion. */
#ifndef WISP_PHYSICS_OBSTACLES_BODY_H
#define WISP_PHYSICS_OBSTACLES_BODY_H

#include "physics/domain.h"
#include "physics/mesh/bounds.h"
#include "physics/obstacles/shapes.h"

/* Lengths are in cells, from the domain's lowest corner. */
typedef struct {
    const Shape *shape;
    double band; /* as given to body_create_with_band */
    GridShape rest;
    double pivot[3];         /* the centre of rotation */
    Bounds bounds;           /* at rest; read it through body_bounds */
    struct Windows *windows; /* the baked distances of a formula that moves, or NULL */
} Body;

/* The distances of a mesh, or of a formula that does not move, are baked here. */
Body body_create(const Domain *d, Pool *pool, const Shape *shape);

/* The same, with a distance that is less than a cell too large up to `band` cells from the surface.
 * Pictures need that; a flow needs it only next to the surface. */
Body body_create_with_band(const Domain *d, Pool *pool, const Shape *shape, double band);

/* The shape at time t. For a moving formula it covers the part that is in the box then, and it
 * stays valid through one more call. */
GridShape body_at(const Domain *d, const Body *body, double t);

/* `now` with the position and the velocity of time t. It bakes nothing. */
GridShape body_moved(const Domain *d, const Body *body, GridShape now, double t);

/* The bounds at rest of the part that `now` covers. */
Bounds body_bounds(const Body *body, const GridShape *now);

/* The same bounds, rotated and moved as `now` is. */
Bounds body_bounds_now(const Body *body, const GridShape *now);

Vec3 bounds_corner(const Bounds *b, int corner); /* from 0 to 7 */

/* The box around bounds that have been moved by shape_from_rest or shape_to_rest. */
Bounds bounds_moved(Bounds bounds, const GridShape *now, Vec3 (*move)(const GridShape *, Vec3));

/* The indices from 0 to n that are within `margin` cells of the body's bounds. */
Box body_box(const Domain *d, const Body *body, const GridShape *now, double margin);

/* An upper bound on the speed of any part of it that is in the box, m/s. */
double body_speed(const Domain *d, const Body *body, const GridShape *now);

static inline bool shape_is_baked(const Shape *shape) {
    return shape->kind == SHAPE_SDF || shape->kind == SHAPE_MESH;
}

#endif
