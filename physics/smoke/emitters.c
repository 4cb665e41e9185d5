#include "physics/smoke/emitters.h"

#include "physics/boundary/boundary_conditions.h"
#include "physics/obstacles/wall_conditions.h"
#include "physics/smoke/emitters_kernels.h"

Body *emitters_create(const Flow *f, Pool *pool) {
    const int count = f->scene->emitters.count;
    Body *bodies = pool_host(f->e, pool, (count + 1) * (int64_t)sizeof *bodies, NULL);
    for (int n = 0; n < count && flow_is_sound(f); n++)
        bodies[n] = body_create(f, pool, &scene_emitter(f->scene, n)->shape);
    return bodies;
}

/* The seconds between t and t + dt for which the emitter is on; a sliver of rounding is none. */
static double seconds_on(const Emitter *emitter, double t, double dt) {
    const double on = fmin(t + dt, emitter->stop) - fmax(t, emitter->start); /* stop may be NaN */
    return on > 1e-9 * dt ? on : 0;
}

typedef struct {
    GridShape shape;
    Box box;
} Brush;

static void paint(const Flow *f, const Brush *brush, View field, int location, double keep,
                  double add) {
    const EmitArgs args = {f->grid, brush->shape, field, location, (Real)keep, (Real)add};
    LAUNCH(f->e, emit_inside, box_within(brush->box, flow_points(f, location)), &args);
}

/* For `on` seconds from t. Returns whether it set the velocity. */
static bool emit(const Flow *f, const Emitter *emitter, const Body *body, double t, double on) {
    Brush brush = {.shape = body_at(f, body, t)};
    brush.box = body_box(f, body, &brush.shape, 2);
    for (int s = 0; s < SCALAR_FIELDS; s++)
        if (f->carries[s] && quantity_is_set(emitter->scalar[s]))
            paint(f, &brush, f->scalar[s], AT_CENTERS, 0, flow_value_at(f, emitter->scalar[s], t));
    if (quantity_matters(emitter->rate))
        paint(f, &brush, f->scalar[WISP_DENSITY], AT_CENTERS, 1,
              flow_value_at(f, emitter->rate, t + on / 2) * on);
    if (!quantity_is_set(quantity_along(&emitter->velocity, 0)))
        return false;
    FOR_AXES (axis, &f->grid)
        paint(f, &brush, f->u.along[axis], axis, 0,
              flow_value_at(f, quantity_along(&emitter->velocity, axis), t));
    return true;
}

void flow_emit(const Flow *f, const Body *bodies, double t, double dt) {
    bool stirred = false;
    for (int n = 0; n < flow_emitters(f); n++) {
        const Emitter *emitter = flow_emitter(f, n);
        const double on = seconds_on(emitter, t, dt);
        if (on > 0)
            stirred |= emit(f, emitter, &bodies[n], fmax(t, emitter->start), on);
    }
    if (stirred) {
        contact_hold_velocity(f);
        ghosts_fill_velocity(f);
    }
    contact_extend_scalars(f);
    ghosts_fill_scalars(f);
}

/* A formula is looked at where the emitter's time on begins, and in its middle. */
Emission flow_emission(const Flow *f, double t, double dt) {
    Emission most = {0};
    for (int n = 0; n < flow_emitters(f); n++) {
        const Emitter *emitter = flow_emitter(f, n);
        const double on = seconds_on(emitter, t, dt), first = fmax(t, emitter->start);
        for (int look = 0; on > 0 && look < 2; look++) {
            const double then = first + look * on / 2;
            most.speed = fmax(most.speed, flow_length_at(f, &emitter->velocity, then));
            for (int s = 0; s < SCALAR_FIELDS; s++)
                if (f->carries[s])
                    most.scalar[s] =
                        fmax(most.scalar[s], fabs(flow_value_at(f, emitter->scalar[s], then)));
        }
        if (on > 0)
            most.scalar[WISP_DENSITY] += fabs(flow_value_at(f, emitter->rate, first + on / 2)) * on;
    }
    return most;
}
