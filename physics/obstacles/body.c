#include "physics/obstacles/body.h"

#include "physics/evaluate.h"
#include "physics/obstacles/sdf_baking.h"

static Vec3 vec3_from(const double x[3]) {
    return vec3_of((Real)x[0], (Real)x[1], (Real)x[2]);
}

/* A sphere is its centre twice, a box its two corners, and a cylinder its two ends. */
static void set_analytic(const Domain *d, Body *body) {
    const Shape *s = body->shape;
    const bool is_sphere = s->kind == SHAPE_SPHERE, is_box = s->kind == SHAPE_BOX;
    const double *first = is_sphere ? s->center : is_box ? s->min : s->from;
    const double *second = is_sphere ? s->center : is_box ? s->max : s->to;
    const double radius = is_box ? 0 : s->radius / d->h;
    double p[3], q[3];
    for (int axis = 0; axis < 3; axis++) {
        p[axis] = domain_to_cells(d, first, axis);
        q[axis] = domain_to_cells(d, second, axis);
        body->pivot[axis] = (p[axis] + q[axis]) / 2;
        body->bounds.low.x[axis] = fmin(p[axis], q[axis]) - radius;
        body->bounds.high.x[axis] = fmax(p[axis], q[axis]) + radius;
    }
    body->rest.p = vec3_from(p);
    body->rest.q = vec3_from(q);
    body->rest.radius = (Real)radius;
}

Body body_create(const Domain *d, Pool *pool, const Shape *shape) {
    return body_create_with_band(d, pool, shape, 0);
}

Body body_create_with_band(const Domain *d, Pool *pool, const Shape *shape, double band) {
    Body body = {shape, band,
                 .rest = {shape->kind, d->grid.is_2d,
                          .hollow = (Real)(shape->hollow > 0 ? shape->hollow / d->h : 0)}};
    if (shape_is_baked(shape))
        sdf_bake(d, pool, &body);
    else
        set_analytic(d, &body);
    return body;
}

/* A central difference, or next to a jump the one-sided difference that avoids it. A formula need
 * not be defined before t = 0. */
static double time_derivative(const Domain *d, Quantity q, double t) {
    const double step = 1e-4 / d->scene->time.fps, now = quantity_at_time(d, q, t);
    const double ahead = (quantity_at_time(d, q, t + step) - now) / step;
    const double behind = t < step ? ahead : (now - quantity_at_time(d, q, t - step)) / step;
    if (fabs(ahead - behind) < fabs(ahead + behind) / 2)
        return (ahead + behind) / 2;
    return fabs(ahead) < fabs(behind) ? ahead : behind;
}

/* Rodrigues' rotation formula: v cos θ + (k × v) sin θ + k (k·v)(1 − cos θ), for each axis v. */
static void rotate(const Domain *d, GridShape *now, const Shape *s, double t) {
    const double *k = s->rotate.axis, length = hypot(hypot(k[0], k[1]), k[2]), radian = M_PI / 180;
    const double angle = radian * fmod(quantity_at_time(d, s->rotate.degrees, t), 360);
    const Vec3 unit = length > 0
                          ? vec3_from((double[]){k[0] / length, k[1] / length, k[2] / length})
                          : vec3_unit(2);
    for (int axis = 0; axis < 3; axis++) {
        const Vec3 v = vec3_unit(axis);
        const Vec3 swung =
            vec3_moved(vec3_scaled(v, (Real)cos(angle)), vec3_cross(unit, v), (Real)sin(angle));
        now->axes[axis] = vec3_moved(swung, unit, vec3_dot(unit, v) * (Real)(1 - cos(angle)));
    }
    now->spin = vec3_scaled(unit, (Real)(radian * time_derivative(d, s->rotate.degrees, t) * d->h));
}

GridShape body_moved(const Domain *d, const Body *body, GridShape now, double t) {
    double place[3] = {0}, velocity[3] = {0};
    FOR_AXES (axis, &d->grid) {
        const Quantity offset = quantity_along(&body->shape->offset, axis);
        place[axis] = body->pivot[axis] + quantity_at_time(d, offset, t) / d->h;
        velocity[axis] = time_derivative(d, offset, t);
    }
    now.pivot = vec3_from(body->pivot);
    now.place = vec3_from(place);
    now.velocity = vec3_from(velocity);
    rotate(d, &now, body->shape, t);
    /* With no rotation the pivot is not needed, and a distant one would cost precision. */
    if (!quantity_is_nonzero(body->shape->rotate.degrees)) {
        now.pivot = vec3_of(0, 0, 0);
        now.place = vec3_from((double[]){place[0] - body->pivot[0], place[1] - body->pivot[1],
                                         place[2] - body->pivot[2]});
    }
    return now;
}

GridShape body_at(const Domain *d, const Body *body, double t) {
    GridShape now = body_moved(d, body, body->rest, t);
    if (body->windows)
        sdf_update_window(d, body, &now, t);
    return now;
}

Bounds body_bounds(const Body *body, const GridShape *now) {
    return body->windows ? sdf_window_bounds(body, now) : body->bounds;
}

Vec3 bounds_corner(const Bounds *b, int corner) {
    return vec3_from((double[]){(corner & 1 ? b->high : b->low).x[0],
                                (corner & 2 ? b->high : b->low).x[1],
                                (corner & 4 ? b->high : b->low).x[2]});
}

Bounds bounds_moved(Bounds bounds, const GridShape *now, Vec3 (*move)(const GridShape *, Vec3)) {
    Bounds moved;
    for (int corner = 0; corner < 8; corner++) {
        const Vec3 x = move(now, bounds_corner(&bounds, corner));
        for (int axis = 0; axis < 3; axis++) {
            const double along = (double)vec3_along(x, axis);
            moved.low.x[axis] = corner ? fmin(moved.low.x[axis], along) : along;
            moved.high.x[axis] = corner ? fmax(moved.high.x[axis], along) : along;
        }
    }
    return moved;
}

static Vec3 from_rest(const GridShape *now, Vec3 x) {
    return shape_from_rest(now, x);
}

Bounds body_bounds_now(const Body *body, const GridShape *now) {
    return bounds_moved(body_bounds(body, now), now, from_rest);
}

Box body_box(const Domain *d, const Body *body, const GridShape *now, double margin) {
    const Bounds b = body_bounds_now(body, now);
    Box box = box_of(1, 1, 1);
    FOR_AXES (axis, &d->grid) {
        const double end = d->grid.n[axis] + 1;
        box.low[axis] = (int)fmin(fmax(b.low.x[axis] - margin, 0), end);
        box.high[axis] = (int)fmin(fmax(b.high.x[axis] + margin + 1, 0), end);
    }
    return box;
}

double body_speed(const Domain *d, const Body *body, const GridShape *now) {
    const Box box = body_box(d, body, now, 0);
    const Bounds inside = {{{box.low[0], box.low[1], box.low[2]}},
                           {{box.high[0], box.high[1], box.high[2]}}};
    const Bounds bounds = body_bounds(body, now);
    double in_box = 0, at_rest = 0;
    for (int corner = 0; corner < 8; corner++) {
        const Vec3 own = shape_from_rest(now, bounds_corner(&bounds, corner));
        in_box =
            fmax(in_box, (double)vec3_length(shape_velocity(now, bounds_corner(&inside, corner))));
        at_rest = fmax(at_rest, (double)vec3_length(shape_velocity(now, own)));
    }
    return fmin(in_box, at_rest);
}
