#include "physics/smoke.h"

#include "physics/advection.h"
#include "physics/emitters.h"
#include "physics/forces.h"
#include "physics/ghosts.h"
#include "physics/measures.h"
#include "physics/readout.h"

Projection smoke_step(Smoke *s, double t, double dt) {
    Flow *f = &s->flow;
    engine_charge(f->e, WISP_PHASE_EMIT);
    flow_emit(f, t, dt);
    engine_charge(f->e, WISP_PHASE_ADVECT);
    flow_advect(f, dt);
    engine_charge(f->e, WISP_PHASE_FORCES);
    flow_add_forces(f, dt);
    engine_charge(f->e, WISP_PHASE_PROJECT);
    return flow_project(f, &s->pressure, dt);
}

/* With speed U and acceleration a, solves dt (U + a dt) = cfl h. Counting the acceleration keeps
 * a fluid at rest from taking a whole slow frame in one step. */
double smoke_longest_step(const Smoke *s, double t, double ahead, double cfl) {
    const Flow *f = &s->flow;
    const Emission emitted = scene_emission(f->scene, t, ahead);
    const double *force = f->scene->fluid.force.value, *buoyancy = f->scene->fluid.buoyancy;
    const double now = flow_speed_bound(f), speed = now < emitted.speed ? emitted.speed : now;
    double acceleration = hypot(hypot(force[0], force[1]), force[2]);
    for (int n = 0; n < SCALAR_FIELDS; n++)
        if (buoyancy[n] != 0)
            acceleration += fabs(buoyancy[n]) * fmax(flow_peak(f, n), emitted.scalar[n]);
    const double distance = cfl * f->h;
    return 2 * distance / (speed + sqrt(speed * speed + 4 * acceleration * distance));
}

double smoke_bytes(const WispGrid *grid) {
    const int fields = grid->dimensions + SCALAR_FIELDS + FLOW_SPARES;
    return (double)sizeof(Real) * (fields * field_storage(grid->cells, grid->dimensions) +
                                   pressure_storage(grid) + (double)readout_storage(grid));
}

static Flow flow_create(Engine *e, Pool *pool, const Scene *scene) {
    Flow f = {.e = e,
              .scene = scene,
              .grid = field_grid(scene->grid.cells, scene->grid.dimensions),
              .h = scene->grid.spacing,
              .result = pool_scalar(e, pool)};
    FOR_AXES (axis, &f.grid)
        f.u.along[axis] = field_zeros(e, pool, &f.grid);
    for (int n = 0; n < SCALAR_FIELDS; n++) {
        f.scalar[n] = field_zeros(e, pool, &f.grid);
        f.carries[n] = scene_carries(scene, n);
    }
    for (int n = 0; n < FLOW_SPARES; n++)
        f.spare[n] = field_zeros(e, pool, &f.grid);
    return f;
}

Projection smoke_init(Smoke *s, Engine *e, const Scene *scene) {
    *s = (Smoke){0};
    s->flow = flow_create(e, &s->pool, scene);
    s->staging = pool_zeros(e, &s->pool, readout_storage(&scene->grid));
    const Flow *f = &s->flow;
    pressure_init(f, &s->pool, &s->pressure);
    flow_start(f);
    const Projection projection = flow_project(f, &s->pressure, 1 / scene->time.fps);
    array_clear(e, field_array(&f->grid, s->pressure.p)); /* that was an impulse, not a pressure */
    ghosts_fill_scalars(f);
    return projection;
}

void smoke_free(Smoke *s) {
    pool_free(s->flow.e, &s->pool);
}

void smoke_read(const Smoke *s, WispField field, Real *to) {
    const Flow *f = &s->flow;
    if (field == WISP_VELOCITY)
        readout_velocity(f, s->staging, to);
    else if (field == WISP_VORTICITY)
        readout_vorticity(f, s->staging, to);
    else
        readout_scalar(f, s->staging, field == WISP_PRESSURE ? s->pressure.p : f->scalar[field],
                       to);
}
