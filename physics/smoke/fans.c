#include "physics/smoke/fans.h"

#include "physics/evaluate.h"
#include "physics/obstacles/wall_conditions.h"
#include "physics/smoke/fans_kernels.h"

/* The end of a step may miss a start or a stop by rounding. */
static double rounding_at(const Scene *scene, double t) {
    return 1e-9 / scene->time.fps + 1e-14 * t;
}

bool fans_switch_at(const Scene *scene, double t) {
    const double rounding = rounding_at(scene, t);
    bool switches = false;
    for (int n = 0; n < scene->emitters.count; n++) {
        const Emitter *e = scene_emitter(scene, n);
        switches |= emitter_is_fan(e) &&
                    (fabs(fmax(e->start, 0) - t) <= rounding || fabs(e->stop - t) <= rounding);
    }
    return switches;
}

double fans_next_switch(const Scene *scene, double t, double span) {
    const double rounding = rounding_at(scene, t);
    for (int n = 0; n < 2 * scene->emitters.count; n++) {
        const Emitter *e = scene_emitter(scene, n / 2);
        const double wait = (n % 2 ? e->stop : e->start) - t;
        if (emitter_is_fan(e) && wait > rounding && wait < span - rounding)
            span = wait;
    }
    return span;
}

static bool blows(const Emitter *emitter, double t, double dt) {
    return emitter_is_fan(emitter) && emitter_is_on(emitter, t + dt / 2);
}

bool fans_are_disturbed(const Domain *d, const Obstacles *o, const Emitters *all, double t,
                        double dt) {
    const Box swept = obstacles_travel(o) > 0 ? obstacles_swept_cells(d, o) : box_of(0, 0, 0);
    for (int n = 0; n < d->scene->emitters.count; n++)
        if (blows(emitters_at(all, n), t, dt) &&
            (shape_moves(all->bodies[n].shape) ||
             box_points(box_intersection(swept, all->coverages[n][0].box)) > 0))
            return true;
    return false;
}

void fans_set_mobility(const Domain *d, const Obstacles *o, const Emitters *all, Pressure *pressure,
                       double t, double dt) {
    Box cut = o->near;
    const View scratch = scratch_acquire(d->scratch, "coverage");
    FOR_AXES (axis, &d->grid) {
        if (!scene_has_fans(d->scene))
            break;
        FanArgs args = {d->grid, .aperture = pressure->aperture.along[axis],
                        .weight = pressure->multigrid.levels[0].A.weight[axis]};
        domain_copy(d, args.weight, args.aperture);
        for (int n = 0; n < d->scene->emitters.count; n++) {
            if (!blows(emitters_at(all, n), t, dt))
                continue;
            const Coverage coverage = emitter_coverage(d, all, n, t + dt, axis, scratch);
            args.shares = coverage.shares;
            LAUNCH(d->e, fan_lower_mobility, coverage.box, &args);
            cut = box_union(cut, domain_cells_near(d, coverage.box, 2));
        }
        Field weight = field_at_centers(args.weight);
        field_read(d, &weight, GHOSTS_PERIODIC_ONLY);
    }
    scratch_release(d->scratch, scratch);
    pressure_update_matrix(d, pressure, cut);
}

typedef struct {
    const Domain *d;
    const Emitters *all;
    int index;
    VectorField *u;
    double speed;
    const Pressure *pressure;
    double dt;
} Hold;

static void hold_at(const Hold *hold, double t) {
    const Domain *d = hold->d;
    const VectorQuantity *velocity = &emitters_at(hold->all, hold->index)->velocity;
    const View scratch = scratch_acquire(d->scratch, "coverage");
    FOR_AXES (axis, &d->grid) {
        const Coverage coverage = emitter_coverage(d, hold->all, hold->index, t, axis, scratch);
        const double held = quantity_at_time(d, quantity_along(velocity, axis), t);
        const double fastest = fmax(hold->speed, fabs(held));
        FanArgs args = {d->grid,
                        coverage.shares,
                        .u = field_write(&hold->u->along[axis]),
                        .axis = axis,
                        .held = (Real)held,
                        .low = held > 0 ? 0 : (Real)-fastest,
                        .high = held < 0 ? 0 : (Real)fastest,
                        .feels_pressure = hold->pressure != NULL,
                        .p = hold->pressure ? hold->pressure->p : (View){0},
                        .courant = (Real)(hold->dt / d->h)};
        LAUNCH(d->e, fan_hold, coverage.box, &args);
    }
    scratch_release(d->scratch, scratch);
}

static void hold_in_passing(void *self, double t, double dt) {
    hold_at(self, t + dt / 2);
}

void fans_hold(const Domain *d, const Obstacles *o, const Emitters *all, const Pressure *pressure,
               VectorField *u, double speed, double t, double dt) {
    for (int n = 0; n < emitters_count(all); n++) {
        if (!blows(emitters_at(all, n), t, dt))
            continue;
        Hold hold = {d, all, n, u, speed, .dt = dt};
        if (shape_moves(all->bodies[n].shape))
            visit_path(d, &all->bodies[n], t, dt, hold_in_passing, &hold);
        hold.pressure =
            n < d->scene->emitters.count ? pressure : NULL; /* a stir is not in the matrix */
        hold_at(&hold, t + dt);
        wall_conditions_apply_velocity(d, o, u);
    }
}
