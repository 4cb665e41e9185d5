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

/* The axis that most unbalances what the fan would take in and blow out at time t, if those differ
 * by over a tenth. */
static int blocked_axis(const Domain *d, const Emitter *fan, const FanEnds *ends, double t) {
    double excess[3] = {0}, flow = 0;
    int worst = 0;
    FOR_AXES (axis, &d->grid) {
        const double held = quantity_at_time(d, quantity_along(&fan->velocity, axis), t);
        const double *area = ends->end_area[axis];
        excess[axis] = held * (area[1] - area[0]);
        flow += fabs(held) * fmax(area[0], area[1]);
        worst = fabs(excess[axis]) > fabs(excess[worst]) ? axis : worst;
    }
    return fabs(excess[0] + excess[1] + excess[2]) > flow / 10 ? worst : FAN_IS_FREE;
}

bool fans_are_disturbed(const Domain *d, const Obstacles *o, const Emitters *all, double t,
                        double dt) {
    const Box swept = obstacles_travel(o) > 0 ? o->swept : box_of(0, 0, 0);
    for (int n = 0; n < d->scene->emitters.count; n++) {
        const FanEnds *ends = &all->fan_ends[n];
        if (blows(emitters_at(all, n), t, dt) &&
            (shape_moves(all->bodies[n].shape) ||
             box_points(box_intersection(swept, all->coverages[n][0].box)) > 0 ||
             blocked_axis(d, emitters_at(all, n), ends, t + dt) != ends->blocked_axis))
            return true;
    }
    return false;
}

/* `pressure` may be NULL. */
static FanArgs fan_args(const Domain *d, const Pressure *pressure, Coverage coverage, int axis) {
    FanArgs args = {d->grid, coverage.shares, coverage.box, .axis = axis};
    for (int end = 0; end < 2; end++)
        args.is_closed[end] = domain_side_is_closed(d, axis, end);
    if (pressure) {
        args.aperture = pressure->aperture.along[axis];
        args.weight = pressure->multigrid.levels[0].A.weight[axis];
        args.p = pressure->p;
    }
    return args;
}

/* Of a blocked fan, only the faces at its centroid or on its open side act. */
static Box acting_faces(Box box, int location, const FanEnds *ends) {
    const int axis = ends->blocked_axis;
    if (axis == FAN_IS_FREE)
        return box;
    const double index = ends->centroid[axis] - (location == axis ? 0 : 0.5), rounding = 0.01;
    if (ends->end_area[axis][1] > ends->end_area[axis][0])
        box.low[axis] = int_max(box.low[axis], (int)ceil(index - rounding));
    else
        box.high[axis] = int_min(box.high[axis], (int)floor(index + rounding) + 1);
    return box;
}

/* Of one fan, as it is at time t. Returns the cells whose faces have changed, and their neighbours.
 */
static Box lower_mobility(const Domain *d, const Emitters *all, int index, const Pressure *pressure,
                          double t) {
    FanEnds *ends = &all->fan_ends[index];
    FanArgs args[3];
    View scratch[3];
    FOR_AXES (axis, &d->grid) {
        FanSums sums;
        scratch[axis] = scratch_acquire(d->scratch, "coverage");
        args[axis] =
            fan_args(d, pressure, emitter_coverage(d, all, index, t, axis, scratch[axis]), axis);
        DOMAIN_REDUCE(d, d->result, fan_measure, args[axis].box, &args[axis]);
        scalar_download(d->e, &sums, d->result, sizeof sums);
        ends->end_area[axis][0] = (double)sums.ends.first;
        ends->end_area[axis][1] = (double)sums.ends.second;
        ends->centroid[axis] =
            args[axis].box.low[axis] + (double)(sums.open.second / sums.open.first);
    }
    ends->blocked_axis = blocked_axis(d, emitters_at(all, index), ends, t);
    Box cells = box_of(0, 0, 0);
    FOR_AXES (axis, &d->grid) {
        const Box faces = acting_faces(args[axis].box, axis, ends);
        DOMAIN_LAUNCH(d, fan_lower_mobility, faces, &args[axis]);
        cells = box_union(cells, domain_cells_near(d, faces, 2));
        scratch_release(d->scratch, scratch[axis]);
    }
    return cells;
}

Box fans_set_mobility(const Domain *d, const Emitters *all, const Pressure *pressure, double t,
                      double dt) {
    const View *weights = pressure->multigrid.levels[0].A.weight;
    Box cells = box_of(0, 0, 0);
    FOR_AXES (axis, &d->grid)
        domain_copy(d, weights[axis], pressure->aperture.along[axis]);
    for (int n = 0; n < d->scene->emitters.count; n++)
        if (blows(emitters_at(all, n), t, dt))
            cells = box_union(cells, lower_mobility(d, all, n, pressure, t + dt));
    FOR_AXES (axis, &d->grid) {
        Field weight = field_at_centers(weights[axis]);
        field_read(d, &weight, GHOSTS_PERIODIC_ONLY);
    }
    return cells;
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

static MovingFanArgs own_motion(const Domain *d, const Body *body, double inherit, double t) {
    const double moment = fmax(body->time_grain, 0.1 / d->scene->time.fps);
    const bool deforms = shape_deforms(body->shape) && t >= moment;
    const GridShape then = body_at(d, body, deforms ? t - moment : t);
    MovingFanArgs args = {.inherit = (Real)inherit,
                          body_at(d, body, t),
                          .growth = deforms ? (Real)(d->h / moment) : 0};
    args.earlier = body_earlier_form(d, body, &args.shape, &then, moment);
    return args;
}

static void hold_at(const Hold *hold, double t) {
    const Domain *d = hold->d;
    const Emitter *fan = emitters_at(hold->all, hold->index);
    const bool inherits = fabs(fan->inherit) > 0;
    const View scratch = scratch_acquire(d->scratch, "coverage");
    MovingFanArgs args = inherits ? own_motion(d, &hold->all->bodies[hold->index], fan->inherit, t)
                                  : (MovingFanArgs){0};
    FOR_AXES (axis, &d->grid) {
        const Coverage coverage = emitter_coverage(d, hold->all, hold->index, t, axis, scratch);
        const Box faces = acting_faces(coverage.box, axis, &hold->all->fan_ends[hold->index]);
        args.fan = fan_args(d, hold->pressure, coverage, axis);
        args.fan.u = field_write(&hold->u->along[axis]);
        args.fan.held = (Real)quantity_at_time(d, quantity_along(&fan->velocity, axis), t);
        args.fan.speed = (Real)hold->speed;
        args.fan.feels_pressure = hold->pressure != NULL;
        args.fan.courant = (Real)(hold->dt / d->h);
        if (inherits)
            DOMAIN_LAUNCH(d, fan_hold_with_motion, faces, &args);
        else
            DOMAIN_LAUNCH(d, fan_hold, faces, &args.fan);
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
