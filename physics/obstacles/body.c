#include "physics/obstacles/body.h"

#include "physics/evaluate.h"
#include "physics/obstacles/sdf_baking.h"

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
                 .rest = {shape_has_mesh(shape) ? SHAPE_MESH : shape->kind, d->grid.is_2d,
                          .hollow = (Real)(shape->hollow > 0 ? shape->hollow / d->h : 0),
                          .fineness = 1}};
    FOR_AXES (axis, &d->grid)
        body.wraps[axis] = domain_is_periodic(d, axis);
    if (shape_is_baked(shape))
        sdf_bake(d, pool, &body);
    else
        set_analytic(d, &body);
    return body;
}

/* Bakes the shape at rest again, on a domain of its own: the cells around its bounds, each cut up.
 */
static void refine(const Domain *d, Pool *pool, Body *body) {
    enum { MAX_FINENESS = 32 };
    double low[3] = {0}, length[3] = {1, 1, 1}, cells = 1, ends[2][3];
    const bool is_mesh = shape_has_mesh(body->shape);
    if (is_mesh)
        mesh_bounds(&body->shape->mesh, ends[0], ends[1]);
    FOR_AXES (axis, &d->grid) {
        const double from = is_mesh ? domain_to_cells(d, ends[0], axis) - 0.1
                                    : body->bounds.low.x[axis] - 1,
                     to = is_mesh ? domain_to_cells(d, ends[1], axis) + 0.1
                                  : body->bounds.high.x[axis] + 1;
        low[axis] = fmax(from, body->baked.low.x[axis]);
        cells *= length[axis] = fmax(fmin(to, body->baked.high.x[axis]) - low[axis], 0.2);
    }
    const double fineness =
        fmin(floor(pow(MAX_FINE_SAMPLES / cells, 1.0 / grid_dimensions(&d->grid))), MAX_FINENESS);
    if (fineness < 2)
        return;
    Scene scene = *d->scene;
    Shape at_rest = *body->shape;
    at_rest.offset = (VectorQuantity){0};
    at_rest.rotate.degrees = (Quantity){0};
    Domain fine = {
        d->e, &scene, d->fault, {.n = {1, 1, 1}, .is_2d = d->grid.is_2d}, .h = d->h / fineness};
    domain_to_metres(d, low, scene.grid.origin);
    FOR_AXES (axis, &d->grid)
        fine.grid.n[axis] = (int)ceil(length[axis] * fineness);
    const Body baked = body_create(&fine, pool, &at_rest);
    body->rest.samples = baked.rest.samples;
    body->rest.bricks = baked.rest.bricks;
    body->rest.fineness = (Real)fineness;
    body->rest.p = vec3_moved(vec3_from(low), baked.rest.p, (Real)(1 / fineness));
    FOR_AXES (axis, &d->grid) {
        body->rest.counts[axis] = baked.rest.counts[axis];
        body->bounds.low.x[axis] = low[axis] + baked.bounds.low.x[axis] / fineness;
        body->bounds.high.x[axis] = low[axis] + baked.bounds.high.x[axis] / fineness;
    }
}

Body body_create_fine(const Domain *d, Pool *pool, const Shape *shape) {
    const double fringe = shape_fringe(d, shape);
    Body body = body_create_with_band(d, pool, shape, fringe > 0 ? fringe + 1 : 0);
    body.time_grain = shape->series ? 0.25 / d->scene->time.fps : 0;
    if (shape_is_baked(shape) && !body.windows && fringe == 0 && domain_ok(d))
        refine(d, pool, &body);
    if (shape_has_mesh(shape) && shape_moves(shape))
        body.thickness = mesh_thickness(&shape->mesh) / d->h;
    return body;
}

void body_widen(const Domain *d, Body *body, double width) {
    GridShape *s = &body->rest;
    if (shape_is_baked(body->shape))
        return;
    if (s->kind != SHAPE_BOX)
        s->radius = real_max(s->radius, (Real)(width / 2));
    FOR_AXES (axis, &d->grid) {
        const double lack = fmax(width - (body->bounds.high.x[axis] - body->bounds.low.x[axis]), 0);
        body->bounds.low.x[axis] -= lack / 2;
        body->bounds.high.x[axis] += lack / 2;
    }
    if (s->kind == SHAPE_BOX) {
        s->p = vec3_from(body->bounds.low.x);
        s->q = vec3_from(body->bounds.high.x);
    }
}

double body_pivot(const Domain *d, const Body *body, int axis) {
    return body->shape->has_pivot ? domain_to_cells(d, body->shape->rotate.about, axis)
                                  : body->pivot[axis];
}

static Pose prescribed_pose(const Domain *d, const Shape *s, double t) {
    const double *k = s->rotate.axis, length = hypot(hypot(k[0], k[1]), k[2]), radian = M_PI / 180;
    const double angle = radian * fmod(quantity_at_time(d, s->rotate.degrees, t), 720),
                 rate = radian * quantity_derivative(d, s->rotate.degrees, t);
    Pose pose = {.orientation = {cos(angle / 2)}};
    for (int axis = 0; axis < 3; axis++) {
        const double unit = length > 0 ? k[axis] / length : axis == 2;
        pose.orientation[1 + axis] = unit * sin(angle / 2);
        pose.twist[3 + axis] = unit * rate;
    }
    FOR_AXES (axis, &d->grid) {
        pose.offset[axis] = quantity_at_time(d, quantity_along(&s->offset, axis), t);
        pose.twist[axis] = quantity_derivative(d, quantity_along(&s->offset, axis), t);
    }
    return pose;
}

Pose body_pose(const Domain *d, const Body *body, double t) {
    if (!body->state)
        return prescribed_pose(d, body->shape, t);
    double step[TWIST];
    for (int n = 0; n < TWIST; n++)
        step[n] = body->state->pose.twist[n] * (t - body->state->time);
    return pose_moved(body->state->pose, step);
}

/* With no rotation the pivot is not needed, and a distant one would cost precision. */
GridShape body_posed(const Domain *d, const Body *body, GridShape now, const Pose *pose) {
    const bool turns = body->shape->is_free || quantity_is_nonzero(body->shape->rotate.degrees);
    double pivot[3] = {0}, place[3] = {0}, spin[3];
    FOR_AXES (axis, &d->grid) {
        const double cells = pose->offset[axis] / d->h;
        pivot[axis] = turns ? body_pivot(d, body, axis) : 0;
        place[axis] = pivot[axis] + (body->wraps[axis] ? remainder(cells, d->grid.n[axis]) : cells);
    }
    for (int axis = 0; axis < 3; axis++) {
        double unit[3] = {axis == 0, axis == 1, axis == 2};
        pose_turn(pose, unit, false, unit);
        now.axes[axis] = vec3_from(unit);
        spin[axis] = pose->twist[3 + axis] * d->h;
    }
    now.pivot = vec3_from(pivot);
    now.place = vec3_from(place);
    now.velocity = vec3_from(pose->twist);
    now.spin = vec3_from(spin);
    return now;
}

GridShape body_moved(const Domain *d, const Body *body, GridShape now, double t) {
    const Pose pose = body_pose(d, body, t);
    return body_posed(d, body, now, &pose);
}

GridShape body_at(const Domain *d, const Body *body, double t) {
    GridShape now = body_moved(d, body, body->rest, t);
    if (body->windows)
        sdf_update_window(
            d, body, &now,
            body->time_grain > 0 ? body->time_grain * floor(t / body->time_grain + 0.5 + 1e-6) : t);
    return now;
}

GridShape body_earlier_form(const Domain *d, const Body *body, GridShape *now,
                            const GridShape *then, double seconds) {
    const Vec3 drift = body->windows ? sdf_window_drift(body, now) : vec3_of(0, 0, 0);
    GridShape earlier = *now;
    earlier.p = vec3_moved(then->p, drift, (Real)(seconds / d->h));
    earlier.samples = then->samples;
    earlier.bricks = then->bricks;
    for (int axis = 0; axis < 3; axis++)
        now->velocity = vec3_moved(now->velocity, now->axes[axis], vec3_along(drift, axis));
    return earlier;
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

static GridShape shifted(GridShape shape, int axis, double cells) {
    shape.place = vec3_moved(shape.place, vec3_unit(axis), (Real)cells);
    return shape;
}

/* A shape that reaches well past both sides of an axis, as a floor does, needs only one image. */
Images body_images(const Domain *d, const Body *body, const GridShape *now, double margin) {
    const Bounds b = body_bounds_now(body, now);
    Images all = {1, {*now}};
    FOR_AXES (axis, &d->grid) {
        if (!body->wraps[axis])
            continue;
        const double n = d->grid.n[axis], low = b.low.x[axis], high = b.high.x[axis];
        const double home = -n * floor((low + high) / 2 / n);
        const bool spans = low + home < -1 && high + home > n + 1;
        const int count = all.count;
        for (int k = 0; k < count; k++)
            all.shapes[k] = shifted(all.shapes[k], axis, home);
        for (int side = -1; side <= 1 && !spans; side += 2)
            if (low + home + side * n < n + margin && high + home + side * n > -margin)
                for (int k = 0; k < count; k++)
                    all.shapes[all.count++] = shifted(all.shapes[k], axis, side * n);
    }
    return all;
}

GridShape body_image_near(const Domain *d, const Body *body, GridShape shape,
                          const GridShape *other) {
    FOR_AXES (axis, &d->grid) {
        const double n = d->grid.n[axis];
        const double apart = (double)vec3_along(vec3_minus(other->place, shape.place), axis);
        if (body->wraps[axis])
            shape = shifted(shape, axis, n * round(apart / n));
    }
    return shape;
}

/* No part of a body goes further than a corner of its bounds. */
double body_travel(const Body *body, const GridShape *before, const GridShape *after) {
    const Bounds bounds[2] = {body_bounds(body, before), body_bounds(body, after)};
    double travel = 0;
    for (int corner = 0; corner < 16; corner++) {
        const Vec3 x = bounds_corner(&bounds[corner / 8], corner % 8);
        const Vec3 way = vec3_minus(shape_from_rest(after, x), shape_from_rest(before, x));
        travel = fmax(travel, (double)vec3_length(way));
    }
    return body->windows ? travel + sdf_window_travel(body, before, after) : travel;
}

static double image_speed(const Domain *d, const Body *body, const GridShape *now) {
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

double body_speed(const Domain *d, const Body *body, const GridShape *now) {
    const Images images = body_images(d, body, now, 0);
    double speed = 0;
    FOR_IMAGES (image, images)
        speed = fmax(speed, image_speed(d, body, image));
    return body->windows ? speed + sdf_window_speed(body, now) : speed;
}
