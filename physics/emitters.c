#include "physics/emitters.h"

#include "physics/emitters_kernels.h"
#include "physics/ghosts.h"

/* Rounding in the change of units must not move a surface off a centre that it was put on. */
static double snapped(double cells) {
    const double grain = 0x1p-30;
    return round(cells / grain) * grain;
}

static Vec3 position_on_grid(const WispGrid *grid, const double x[3]) {
    Real cells[3] = {0, 0, 0};
    for (int axis = 0; axis < grid->dimensions; axis++)
        cells[axis] = (Real)snapped((x[axis] - grid->origin[axis]) / grid->spacing);
    return vec3_of(cells[0], cells[1], cells[2]);
}

static GridShape shape_on_grid(const WispGrid *grid, const Shape *s) {
    if (s->kind == SHAPE_BOX)
        return (GridShape){s->kind, position_on_grid(grid, s->min), position_on_grid(grid, s->max),
                           0};
    const bool sphere = s->kind == SHAPE_SPHERE;
    return (GridShape){s->kind, position_on_grid(grid, sphere ? s->center : s->from),
                       position_on_grid(grid, sphere ? s->center : s->to),
                       (Real)snapped(s->radius / grid->spacing)};
}

/* Those of the points that the shape can reach. */
static Box near_shape(Box points, const GridShape *s) {
    for (int axis = 0; axis < 3; axis++) {
        const double p = (double)vec3_along(s->p, axis), q = (double)vec3_along(s->q, axis);
        const double end = points.high[axis], reach = (double)s->radius + 2;
        points.low[axis] = (int)fmin(fmax(fmin(p, q) - reach, 0), end);
        points.high[axis] = (int)fmin(fmax(fmax(p, q) + reach, 0), end);
    }
    return points;
}

static void paint(const Flow *f, GridShape shape, View field, int location, double keep,
                  double add) {
    const EmitArgs args = {f->grid, shape, field, location, (Real)keep, (Real)add};
    LAUNCH(f->e, emit_inside, near_shape(flow_points(f, location), &shape), &args);
}

/* Holds each value that is set. Returns whether the velocity was. */
static bool hold(const Flow *f, GridShape shape, const Quantity scalars[SCALAR_FIELDS],
                 const double velocity[3]) {
    for (int s = 0; s < SCALAR_FIELDS; s++)
        if (f->carries[s] && !isnan(scalars[s].value))
            paint(f, shape, f->scalar[s], AT_CENTERS, 0, scalars[s].value);
    if (isnan(velocity[0]))
        return false;
    FOR_AXES (axis, &f->grid)
        paint(f, shape, f->u.along[axis], axis, 0, velocity[axis]);
    return true;
}

void flow_start(const Flow *f) {
    const int *n = f->grid.n;
    const GridShape all = {.kind = SHAPE_BOX, .q = vec3_of((Real)n[0], (Real)n[1], (Real)n[2])};
    hold(f, all, f->scene->initial.scalar, f->scene->initial.velocity.value);
}

/* The seconds between t and t + dt for which the emitter is on; a sliver of rounding is none. */
static double seconds_on(const Emitter *emitter, double t, double dt) {
    const double on = fmin(t + dt, emitter->stop) - fmax(t, emitter->start); /* stop may be NaN */
    return on > 1e-9 * dt ? on : 0;
}

void flow_emit(const Flow *f, double t, double dt) {
    bool stirred = false;
    for (int n = 0; n < f->scene->emitters.count; n++) {
        const Emitter *emitter = scene_emitter(f->scene, n);
        const double on = seconds_on(emitter, t, dt);
        if (on == 0)
            continue;
        const GridShape shape = shape_on_grid(&f->scene->grid, &emitter->shape);
        stirred |= hold(f, shape, emitter->scalar, emitter->velocity.value);
        if (emitter->rate.value != 0)
            paint(f, shape, f->scalar[WISP_DENSITY], AT_CENTERS, 1, emitter->rate.value * on);
    }
    if (stirred)
        ghosts_fill_velocity(f);
    ghosts_fill_scalars(f);
}

/* In the two functions below, fmax passes over the NaN of a value that is not set. */

Emission scene_emission(const Scene *scene, double t, double dt) {
    Emission most = {0};
    for (int n = 0; n < scene->emitters.count; n++) {
        const Emitter *emitter = scene_emitter(scene, n);
        const double *u = emitter->velocity.value, on = seconds_on(emitter, t, dt);
        if (on == 0)
            continue;
        most.speed = fmax(most.speed, hypot(hypot(u[0], u[1]), u[2]));
        for (int s = 0; s < SCALAR_FIELDS; s++)
            most.scalar[s] = fmax(most.scalar[s], fabs(emitter->scalar[s].value));
        most.scalar[WISP_DENSITY] += fabs(emitter->rate.value) * on;
    }
    return most;
}

bool scene_carries(const Scene *scene, int scalar) {
    double most = fabs(scene->initial.scalar[scalar].value);
    for (int n = 0; n < scene->emitters.count; n++) {
        const Emitter *emitter = scene_emitter(scene, n);
        most = fmax(most, fabs(emitter->scalar[scalar].value));
        most = fmax(most, scalar == WISP_DENSITY ? fabs(emitter->rate.value) : 0);
    }
    return most > 0;
}
