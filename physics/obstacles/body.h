/* Body: one of the scene's shapes in the grid's coordinates, and its motion. */
#ifndef WISP_PHYSICS_OBSTACLES_BODY_H
#define WISP_PHYSICS_OBSTACLES_BODY_H

#include "physics/domain.h"
#include "physics/mesh/bounds.h"
#include "physics/obstacles/pose.h"
#include "physics/obstacles/shapes.h"

/* Of a body that the flow moves. Between steps it keeps its twist. */
typedef struct {
    Pose pose;
    double time;
    double acceleration[TWIST]; /* during the last step */
    double has_film;            /* 1 if it is within about a cell of something */
} BodyState;

/* Lengths are in cells, from the domain's lowest corner. */
typedef struct {
    const Shape *shape;
    double band; /* as given to body_create_with_band */
    GridShape rest;
    double pivot[3]; /* its centre, about which it turns unless the scene gives another point */
    Bounds bounds;   /* at rest; read it through body_bounds */
    Bounds baked;    /* the cells at rest that have samples, on any rank */
    bool wraps[3];   /* whether it goes round the sides of each axis */
    struct Windows *windows; /* the baked distances of a formula that moves, or NULL */
    double time_grain;       /* if above 0, it deforms only at multiples of this */
    double thickness;        /* mesh_thickness, if it is a fine mesh that moves */
    BodyState *state;        /* NULL unless it is free */
} Body;

static inline Vec3 vec3_from(const double x[3]) {
    return vec3_of((Real)x[0], (Real)x[1], (Real)x[2]);
}

/* A shape that deforms, in its present place but with the form that it had `seconds` ago. Its drift
 * as a whole counts as rigid motion, so it is left out of that form, and added to now's velocity.
 */
GridShape body_earlier_form(const Domain *d, const Body *body, GridShape *now,
                            const GridShape *then, double seconds);

/* The distances of a mesh, or of a formula that does not move, are baked here. */
Body body_create(const Domain *d, Pool *pool, const Shape *shape);

/* The same, with a distance that is less than a cell too large up to `band` cells from the surface.
 * Pictures need that; a flow needs it only next to the surface. */
Body body_create_with_band(const Domain *d, Pool *pool, const Shape *shape, double band);

/* The same as body_create, but a small mesh or formula is baked finer than the grid, so that its
 * size is right down to a fraction of a cell. A formula that moves is not, nor a shape with a
 * fringe. A series is baked four times a frame at most. */
Body body_create_fine(const Domain *d, Pool *pool, const Shape *shape);

/* Makes a sphere, a box or a cylinder at least this many cells wide. */
void body_widen(const Domain *d, Body *body, double width);

/* The point at rest about which it turns. */
double body_pivot(const Domain *d, const Body *body, int axis);

Pose body_pose(const Domain *d, const Body *body, double t);

/* Gives `now` that pose. */
GridShape body_posed(const Domain *d, const Body *body, GridShape now, const Pose *pose);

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

enum { MAX_IMAGES = 27, MAX_FINE_SAMPLES = 1 << 18 };

typedef struct {
    int count;
    GridShape shapes[MAX_IMAGES];
} Images;

/* `now`, or if it wraps, those of its periodic images that are within `margin` cells of the box. */
Images body_images(const Domain *d, const Body *body, const GridShape *now, double margin);

#define FOR_IMAGES(image, images)                                                            \
    for (const GridShape *image = (images).shapes; image < (images).shapes + (images).count; \
         image++)

/* The periodic image of `shape` that is nearest to `other`. */
GridShape body_image_near(const Domain *d, const Body *body, GridShape shape,
                          const GridShape *other);

/* The most cells that any part of the body goes between two placements. */
double body_travel(const Body *body, const GridShape *before, const GridShape *after);

/* An upper bound on the speed of any part of it that is in the box, m/s. */
double body_speed(const Domain *d, const Body *body, const GridShape *now);

/* The cells by which a soft edge or a layer reaches beyond it. */
static inline double shape_fringe(const Domain *d, const Shape *shape) {
    return (or_zero(shape->soft) + or_zero(shape->surface)) / 2 / d->h;
}

static inline bool shape_is_baked(const Shape *shape) {
    return shape->kind == SHAPE_SDF || shape_has_mesh(shape);
}

#endif
