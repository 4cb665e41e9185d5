#include "physics/smoke/coverage.h"

#include "physics/evaluate.h"
#include "physics/smoke/coverage_kernels.h"

/* Its least width, in cells. A baked shape counts as four samples wide, or as its thickness up to
 * four cells. */
static double width_of(const Domain *d, const Body *body) {
    const Shape *s = body->shape;
    double width = shape_is_baked(s)
                       ? fmax(4 / (double)body->rest.fineness, fmin(body->thickness, 4))
                   : s->kind == SHAPE_BOX ? (double)INFINITY
                                          : 2 * s->radius / d->h;
    FOR_AXES (axis, &d->grid)
        if (s->kind == SHAPE_BOX)
            width = fmin(width, (s->max[axis] - s->min[axis]) / d->h);
    if (s->kind == SHAPE_CYLINDER)
        width = fmin(width, (double)vec3_length(vec3_minus(body->rest.q, body->rest.p)));
    width = s->surface > 0 ? fmin(width, s->surface / d->h) : width;
    return s->hollow > 0 ? fmin(width, s->hollow / d->h) : width;
}

static Box image_points(const Domain *d, const Body *body, const GridShape *image, int location) {
    return box_intersection(
        body_box(d, body, image, 1 + shape_is_baked(body->shape) + shape_fringe(d, body->shape)),
        domain_points(d, location));
}

static Box points_of(const Domain *d, const Body *body, const Images *images, int location) {
    Box box = box_of(0, 0, 0);
    FOR_IMAGES (image, *images)
        box = box_union(box, image_points(d, body, image, location));
    return box;
}

static Images images_at(const Domain *d, const Body *body, double t) {
    const GridShape now = body_at(d, body, t);
    return body_images(d, body, &now, 1 + shape_fringe(d, body->shape));
}

Box coverage_box(const Domain *d, const Body *body, double t, int location) {
    const Images images = images_at(d, body, t);
    return points_of(d, body, &images, location);
}

/* Those whose shares this rank has. A fan reads the shares of the next faces too. */
static Box held_points(const Domain *d, Box box) {
    return grid_near(&d->grid, box, 1);
}

/* With pieces of a sixteenth of its width, a sphere's volume is right to 0.4%. */
static void cover(const Domain *d, const Body *body, const Images *images, int location,
                  const Coverage *coverage) {
    const Real slack = (shape_is_baked(body->shape) ? 1 / body->rest.fineness : 0) +
                       (Real)shape_fringe(d, body->shape);
    const Vec3 margin = vec3_of(slack, slack, slack);
    CoverageArgs args = {d->grid, coverage->shares, location,
                         .cuts = (int)fmin(fmax(ceil(16 / width_of(d, body)), 1), 16)};
    args.soft = (Real)(or_zero(body->shape->soft) / d->h);
    args.layer = (Real)(or_zero(body->shape->surface) / d->h);
    LAUNCH(d->e, coverage_clear, held_points(d, coverage->box), &args);
    FOR_IMAGES (image, *images) {
        const Bounds b = body_bounds_now(body, image);
        args.shape = *image;
        args.low = vec3_minus(bounds_corner(&b, 0), margin);
        args.high = vec3_plus(bounds_corner(&b, 7), margin);
        LAUNCH_HEAVY(d->e, coverage_add_shape,
                     held_points(d, image_points(d, body, image, location)), 32, &args);
    }
}

Coverage coverage_create(const Domain *d, Pool *pool, const Body *body, int location) {
    const Images images = images_at(d, body, 0);
    const Box box = points_of(d, body, &images, location);
    const Box held = held_points(d, box);
    const Grid layout = {.row = box_length(held, 0),
                         .plane = box_length(held, 0) * box_length(held, 1),
                         .before = {held.low[0], held.low[1], held.low[2]}};
    const Coverage coverage = {box, {pool_zeros(d->e, pool, box_points(held)).view, layout}};
    cover(d, body, &images, location, &coverage);
    return coverage;
}

double coverage_storage(const Shape *s, const WispGrid *grid, const Scene *scene) {
    double diameter = s->kind == SHAPE_BOX ? 0 : 2 * s->radius, length = 0, points = 1;
    for (int axis = 0; axis < grid->dimensions; axis++)
        length = hypot(length, s->kind == SHAPE_BOX        ? s->max[axis] - s->min[axis]
                               : s->kind == SHAPE_CYLINDER ? s->to[axis] - s->from[axis]
                                                           : 0);
    diameter = shape_is_baked(s) ? (double)INFINITY
                                 : diameter + length + or_zero(s->soft) + or_zero(s->surface);
    for (int axis = 0; axis < grid->dimensions; axis++) {
        const bool wraps = scene->domain.sides[axis][0].type == SIDE_PERIODIC;
        points *= fmin((double)grid->cells[axis] + 1,
                       wraps ? (double)INFINITY : diameter / grid->spacing + 4);
    }
    return points;
}

Coverage coverage_at(const Domain *d, const Body *body, double t, int location, View storage) {
    const Images images = images_at(d, body, t);
    const Coverage coverage = {points_of(d, body, &images, location), {storage, d->grid}};
    cover(d, body, &images, location, &coverage);
    return coverage;
}

/* Whether the body gets further than `cells` from where it starts. */
static bool goes_beyond(const Domain *d, const Body *body, double t, double dt, double cells) {
    const GridShape start = body_at(d, body, t);
    for (int n = samples_in(d, dt), samples = n; n > 0; n--) {
        const GridShape then =
            body_image_near(d, body, body_moved(d, body, start, t + dt * n / samples), &start);
        if (body_travel(body, &start, &then) > cells)
            return true;
    }
    return false;
}

/* The shortest piece is reached only at a jump. */
void visit_path(const Domain *d, const Body *body, double t, double dt, PathVisitor *visit,
                void *self) {
    const double spacing = fmin(fmax(width_of(d, body) / 8, 1.0 / 16), 0.5);
    if (!shape_moves(body->shape) || dt * d->scene->time.fps < 1e-4 || !domain_ok(d) ||
        !goes_beyond(d, body, t, dt, spacing)) {
        visit(self, t, dt);
        return;
    }
    visit_path(d, body, t, dt / 2, visit, self);
    visit_path(d, body, t + dt / 2, dt / 2, visit, self);
}
