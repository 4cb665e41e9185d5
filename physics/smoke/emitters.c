#include "physics/smoke/emitters.h"

#include "physics/evaluate.h"
#include "physics/obstacles/wall_conditions.h"
#include "physics/smoke/emitters_kernels.h"

Emitters emitters_create(const Domain *d, Pool *pool) {
    const int count = d->scene->emitters.count;
    Emitters all = {d->scene,
                    .bodies = pool_host(d->e, pool, (count + 1) * (int64_t)sizeof(Body), NULL)};
    for (int n = 0; n < count && domain_ok(d); n++)
        all.bodies[n] = body_create(d, pool, &scene_emitter(d->scene, n)->shape);
    return all;
}

/* The part of a step in which an emitter is on. */
typedef struct {
    double start, seconds;
} OnTime;

/* An overlap that is only rounding counts as none. The emitter's stop may be NaN. */
static OnTime on_time(const Emitter *emitter, double t, double dt) {
    const double start = fmax(t, emitter->start), seconds = fmin(t + dt, emitter->stop) - start;
    return (OnTime){start, seconds > 1e-9 * dt ? seconds : 0};
}

/* What its rate adds to a scalar in that time, by the midpoint rule. */
static double added_by_rate(const Domain *d, const Emitter *emitter, const CarriedScalar *q,
                            OnTime on) {
    if (q->index != WISP_DENSITY)
        return 0;
    return quantity_at_time(d, emitter->rate, on.start + on.seconds / 2) * on.seconds;
}

typedef struct {
    GridShape shape;
    Box box;
} Region;

/* field = keep · field + add, inside the region. */
static void set_inside(const Domain *d, const Region *region, Field *field, double keep,
                       double add) {
    const EmitArgs args = {d->grid,         region->shape, field_write(field),
                           field->location, (Real)keep,    (Real)add};
    LAUNCH(d->e, emit_inside, box_intersection(region->box, domain_points(d, field->location)),
           &args);
}

/* Returns whether it set the velocity. */
static bool emit(const Domain *d, const Emitter *emitter, const Body *body, VectorField *u,
                 ScalarList *scalars, OnTime on) {
    Region region = {.shape = body_at(d, body, on.start)};
    region.box = body_box(d, body, &region.shape, 2);
    FOR_ACTIVE_SCALARS (q, scalars) {
        const Quantity held = emitter->scalar[q->index];
        if (quantity_is_set(held))
            set_inside(d, &region, &q->field, 0, quantity_at_time(d, held, on.start));
        if (q->index == WISP_DENSITY && quantity_is_nonzero(emitter->rate))
            set_inside(d, &region, &q->field, 1, added_by_rate(d, emitter, q, on));
    }
    if (!quantity_is_set(quantity_along(&emitter->velocity, 0)))
        return false;
    FOR_AXES (axis, &d->grid)
        set_inside(d, &region, &u->along[axis], 0,
                   quantity_at_time(d, quantity_along(&emitter->velocity, axis), on.start));
    return true;
}

void emitters_apply(const Domain *d, const Obstacles *o, const Emitters *all, VectorField *u,
                    ScalarList *scalars, double t, double dt) {
    bool has_set_velocity = false;
    for (int n = 0; n < emitters_count(all); n++) {
        const OnTime on = on_time(emitters_at(all, n), t, dt);
        if (on.seconds > 0)
            has_set_velocity |= emit(d, emitters_at(all, n), &all->bodies[n], u, scalars, on);
    }
    if (has_set_velocity)
        wall_conditions_apply_velocity(d, o, u);
    wall_conditions_apply_scalars(d, o, scalars);
}

/* These two evaluate a formula at the start and in the middle of the time that it is on. */
double emitters_greatest_speed(const Domain *d, const Emitters *all, double t, double dt) {
    double greatest = 0;
    for (int n = 0; n < emitters_count(all); n++) {
        const Emitter *emitter = emitters_at(all, n);
        const OnTime on = on_time(emitter, t, dt);
        for (int halves = 0; on.seconds > 0 && halves < 2; halves++)
            greatest = fmax(greatest, vector_length_at_time(d, &emitter->velocity,
                                                            on.start + halves * on.seconds / 2));
    }
    return greatest;
}

double emitters_greatest_value(const Domain *d, const Emitters *all, const CarriedScalar *q,
                               double t, double dt) {
    double greatest = 0;
    for (int n = 0; q->is_active && n < emitters_count(all); n++) {
        const Emitter *emitter = emitters_at(all, n);
        const OnTime on = on_time(emitter, t, dt);
        if (on.seconds == 0)
            continue;
        for (int halves = 0; halves < 2; halves++)
            greatest = fmax(greatest, fabs(quantity_at_time(d, emitter->scalar[q->index],
                                                            on.start + halves * on.seconds / 2)));
        greatest += fabs(added_by_rate(d, emitter, q, on));
    }
    return greatest;
}
