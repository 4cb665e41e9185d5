#include "physics/obstacles/mass.h"

#include "physics/obstacles/mass_kernels.h"

static void unpack(const Domain *d, Scalar sum, double to[TWIST]) {
    Wrench w;
    scalar_download(d->e, &w, sum, sizeof w);
    const Wide all[TWIST] = {w.force.x, w.force.y, w.force.z, w.torque.x, w.torque.y, w.torque.z};
    for (int n = 0; n < TWIST; n++)
        to[n] = (double)all[n];
}

void wrench_collect(const Domain *d, double to[TWIST], Scalar sum, double factor) {
    double found[TWIST];
    unpack(d, sum, found);
    for (int n = 0; n < TWIST; n++)
        to[n] += factor * found[n] * (n < 3 ? 1 : d->h);
}

/* Cuts the bounds into about a million boxes, or more if those would be over half a cell long. */
static Box cut_bounds(const Domain *d, const Body *body, MassArgs *args) {
    const double margin = shape_is_baked(body->shape) ? 1.5 : 0.01,
                 usual = d->grid.is_2d ? 512 : 96;
    double low[3] = {0}, size[3] = {0};
    Box boxes = box_of(1, 1, 1);
    FOR_AXES (axis, &d->grid) {
        const double n = d->grid.n[axis];
        double length = body->bounds.high.x[axis] - body->bounds.low.x[axis] + 2 * margin;
        low[axis] = body->bounds.low.x[axis] - margin;
        if (low[axis] < 0 && low[axis] + length > n) {
            low[axis] = 0;
            length = n;
        }
        boxes.high[axis] = (int)fmin(fmax(usual, 2 * length), 8 * usual);
        size[axis] = length / boxes.high[axis];
    }
    args->low = vec3_from(low);
    args->size = vec3_from(size);
    return boxes;
}

Moments body_moments(const Domain *d, const Body *body) {
    const Pose rest = {.orientation = {1}};
    MassArgs args = {.shape = body_posed(d, body, body->rest, &rest)};
    args.pivot = args.shape.pivot;
    const Box boxes = cut_bounds(d, body, &args);
    double first[TWIST], second[TWIST], each = domain_cell_volume(d);
    FOR_AXES (axis, &d->grid)
        each *= (double)vec3_along(args.size, axis);
    REDUCE(d->e, d->result, mass_first_moments, boxes, &args);
    unpack(d, d->result, first);
    REDUCE(d->e, d->result, mass_second_moments, boxes, &args);
    unpack(d, d->result, second);
    Moments m = {.volume = each * first[0]};
    for (int a = 0; a < 3; a++) {
        const int b = (a + 1) % 3, c = (a + 2) % 3;
        m.centroid[a] = first[0] > 0 ? d->h * first[3 + a] / first[0] : 0;
        m.inertia[a][a] = each * d->h * d->h * (second[b] + second[c]);
        m.inertia[b][c] = m.inertia[c][b] = -each * d->h * d->h * second[3 + a];
    }
    return m;
}

/* The centre of a sphere, a box or a cylinder is its centroid already. */
void body_set_free(const Domain *d, Pool *pool, Body *body) {
    Pose pose = body_pose(d, body, 0);
    if (shape_is_baked(body->shape) && !body->shape->has_pivot) {
        const Moments m = body_moments(d, body);
        double turned[3];
        pose_turn(&pose, m.centroid, false, turned);
        FOR_AXES (axis, &d->grid) {
            body->pivot[axis] += m.centroid[axis] / d->h;
            pose.offset[axis] += turned[axis] - m.centroid[axis];
        }
    }
    if ((body->state = pool_host(d->e, pool, sizeof *body->state, NULL)))
        body->state->pose = pose;
}

Vec3 body_pivot_at(const Domain *d, const Body *body, double t) {
    const Pose pose = body_pose(d, body, t);
    double place[3] = {0};
    FOR_AXES (axis, &d->grid) {
        const double cells = pose.offset[axis] / d->h;
        place[axis] = body_pivot(d, body, axis) +
                      (body->wraps[axis] ? remainder(cells, d->grid.n[axis]) : cells);
    }
    return vec3_from(place);
}

Vec3 body_period(const Domain *d, const Body *body) {
    Vec3 period = vec3_of(0, 0, 0);
    FOR_AXES (axis, &d->grid)
        period = vec3_with(period, axis, (Real)(body->wraps[axis] * d->grid.n[axis]));
    return period;
}
