/* A scene's shape, made ready for the grid, and its motion. */
#ifndef WISP_PHYSICS_OBSTACLES_BODY_H
#define WISP_PHYSICS_OBSTACLES_BODY_H

#include "physics/flow.h"
#include "physics/obstacles/shapes.h"

/* A box in cells, from the lowest corner of the scene's. */
typedef struct {
    double low[3], high[3];
} Bounds;

typedef struct {
    const Shape *shape;
    double reach; /* as it was created */
    GridShape rest;
    double pivot[3];
    Bounds bounds;           /* at rest; see body_bounds */
    struct Windows *windows; /* of a formula that moves, or NULL */
} Body;

/* A mesh, or a formula that is still, is sampled here, once. */
Body body_create(const Flow *f, Pool *pool, const Shape *shape);

/* One whose distance is less than a cell above the true one, up to `reach` cells away. A flow needs
 * that only near the surface. */
Body body_create_reaching(const Flow *f, Pool *pool, const Shape *shape, double reach);

/* The shape at time t. That of a moving formula covers the part that is in the box then, and stays
 * valid through one more call. */
GridShape body_at(const Flow *f, const Body *body, double t);

/* `now` with the place and the velocity of time t. It samples nothing. */
GridShape body_moved(const Flow *f, const Body *body, GridShape now, double t);

/* The bounds at rest of what `now` covers. */
Bounds body_bounds(const Body *body, const GridShape *now);

/* Those bounds, turned and moved as `now` is. */
Bounds body_bounds_now(const Body *body, const GridShape *now);

Vec3 bounds_corner(const Bounds *b, int corner); /* from 0 to 7 */

/* The box around some bounds that have been moved by shape_from_rest, or by shape_to_rest. */
Bounds bounds_moved(Bounds bounds, const GridShape *now, Vec3 (*move)(const GridShape *, Vec3));

/* The points from 0 to n that are within `margin` cells of the body. */
Box body_box(const Flow *f, const Body *body, const GridShape *now, double margin);

/* No less than the speed of any part of it that is in the box, m/s. */
double body_speed(const Flow *f, const Body *body, const GridShape *now);

static inline bool shape_is_sampled(const Shape *shape) {
    return shape->kind == SHAPE_SDF || shape->kind == SHAPE_MESH;
}

/* In cells from the box's lowest corner. */
double flow_cells(const Flow *f, const double x[3], int axis);

#endif
