#include "physics/smoke/nozzle.h"

#include "physics/evaluate.h"

static const Real LEAST_DEPTH = 2, LEAST_DEPTH_ON_A_WALL = 6; /* cells */

/* Whether a component of a vector is about the largest; one always is. */
static bool is_main(double component, double length) {
    return fabs(component) >= 0.57 * length;
}

/* An axis of the grid along which a unit vector mainly points, and the fan at first mainly blows;
 * or −1. */
static int blowing_axis(const Domain *d, const Emitter *fan, Vec3 direction) {
    const double t = fmax(fan->start, 0) + 0.5 / d->scene->time.fps;
    FOR_AXES (axis, &d->grid) {
        const Quantity speed = quantity_along(&fan->velocity, axis);
        if (is_main((double)vec3_along(direction, axis), 1) && quantity_is_nonzero(speed) &&
            is_main(quantity_at_time(d, speed, t), vector_length_at_time(d, &fan->velocity, t)))
            return axis;
    }
    return -1;
}

/* How far each end must move out, for a shape that now goes from low to high along an axis. */
static RealPair growth(const Domain *d, int axis, Real low, Real high, Real depth) {
    const Real n = (Real)d->grid.n[axis];
    const bool at_low = low < 1 && high > 0 && domain_side_is_closed(d, axis, 0),
               at_high = high > n - 1 && low < n && domain_side_is_closed(d, axis, 1);
    const Real on_wall = real_min(LEAST_DEPTH_ON_A_WALL, n / 4);
    if (at_low != at_high)
        return at_low ? pair_of(0, real_max(on_wall - high, 0))
                      : pair_of(real_max(on_wall - (n - low), 0), 0);
    const Real each = real_max(LEAST_DEPTH - depth, 0) / 2;
    return pair_of(each, each);
}

/* Along a unit vector that goes from p toward q, at rest. */
static void deepen(const Domain *d, const Emitter *fan, Body *body, Vec3 along) {
    GridShape *rest = &body->rest;
    const GridShape now = body_at(d, body, 0);
    Vec3 direction = vec3_of(0, 0, 0);
    for (int axis = 0; axis < 3; axis++)
        direction = vec3_moved(direction, now.axes[axis], vec3_along(along, axis));
    const int axis = blowing_axis(d, fan, direction);
    if (axis < 0)
        return;
    const Real depth = vec3_dot(vec3_minus(rest->q, rest->p), along);
    const Real slope = vec3_along(direction, axis), half = real_abs(slope) * depth / 2;
    const Real middle = vec3_along(shape_from_rest(&now, vec3_from(body->pivot)), axis);
    const RealPair by = growth(d, axis, middle - half, middle + half, depth);
    rest->p = vec3_moved(rest->p, along, slope > 0 ? -by.first : -by.second);
    rest->q = vec3_moved(rest->q, along, slope > 0 ? by.second : by.first);
}

Body nozzle_of(const Domain *d, const Emitter *fan, Body body) {
    const Vec3 length = vec3_minus(body.rest.q, body.rest.p);
    if (fan->shape.kind == SHAPE_CYLINDER && vec3_length(length) > 0)
        deepen(d, fan, &body, vec3_scaled(length, 1 / vec3_length(length)));
    else if (fan->shape.kind == SHAPE_BOX) {
        FOR_AXES (axis, &d->grid)
            deepen(d, fan, &body, vec3_unit(axis));
    } else
        return body;
    FOR_AXES (axis, &d->grid) {
        const double p = (double)vec3_along(body.rest.p, axis),
                     q = (double)vec3_along(body.rest.q, axis);
        body.bounds.low.x[axis] =
            fmin(body.bounds.low.x[axis], fmin(p, q) - (double)body.rest.radius);
        body.bounds.high.x[axis] =
            fmax(body.bounds.high.x[axis], fmax(p, q) + (double)body.rest.radius);
    }
    return body;
}
