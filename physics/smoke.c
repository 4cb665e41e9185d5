#include "physics/smoke.h"

#include "physics/advection.h"
#include "physics/contact.h"
#include "physics/emitters.h"
#include "physics/forces.h"
#include "physics/ghosts.h"
#include "physics/measures.h"
#include "physics/readout.h"
#include "physics/sides.h"
#include "physics/start.h"
#include "physics/sweep.h"

static bool is_conservative(const Scene *scene) {
    return scene->solver.advection == ADVECTION_CONSERVATIVE;
}

/* To where sweep_foresee saw them. The pressure goes along, as the next one's first guess. */
static void move_obstacles(Smoke *s, double t) {
    Flow *f = &s->flow;
    contact_fetch(f, s->pressure.p);
    obstacles_place(f, &s->obstacles, t);
    contact_extend(f, s->pressure.p);
    multigrid_update(f->e, &s->pressure.multigrid);
}

/* Pressure and friction may each be huge, so they meet before either reaches the velocity. */
static void accelerate_viscous(Smoke *s, double t, double dt) {
    const Flow *f = &s->flow;
    const Velocity push = {{f->spare[0], f->spare[1], f->spare[2]}};
    FOR_AXES (axis, &f->grid)
        array_clear(f->e, field_array(&f->grid, push.along[axis]));
    flow_accelerate(f, push, t + dt / 2, dt);
    pressure_push_on(f, &s->pressure, push, dt);
    FOR_AXES (axis, &f->grid)
        diffusion_step(f, &s->diffusion, f->u.along[axis], push.along[axis], axis, dt);
}

/* Each effect in turn, on fields that are traced back along the flow. */
static void trace_and_push(Smoke *s, double t, double dt) {
    Flow *f = &s->flow;
    engine_charge(f->e, WISP_PHASE_EMIT);
    sides_update(f, t + dt);
    flow_emit(f, s->emitters, t, dt);
    engine_charge(f->e, WISP_PHASE_ADVECT);
    if (s->obstacles.move)
        sweep_foresee(f, &s->obstacles, t + dt);
    flow_advect(f, dt);
    if (s->obstacles.move)
        move_obstacles(s, t + dt);
    contact_settle(f);
    engine_charge(f->e, WISP_PHASE_FORCES);
    flow_confine(f, f->u, dt);
    if (f->scene->fluid.viscosity > 0)
        accelerate_viscous(s, t, dt);
    else
        flow_accelerate(f, f->u, t + dt / 2, dt);
    contact_hold_velocity(f);
    diffusion_step_scalars(f, &s->diffusion, dt);
}

static void sweep_obstacles(Smoke *s, double t) {
    Flow *f = &s->flow;
    sweep_foresee(f, &s->obstacles, t);
    for (int n = 0; n < SCALAR_FIELDS; n++)
        if (f->carries[n]) {
            s->fluxes.owed[n] += flow_sum(f, n);
            contact_fetch(f, f->scalar[n]);
        }
    move_obstacles(s, t);
    for (int n = 0; n < SCALAR_FIELDS; n++)
        s->fluxes.owed[n] -= flow_sum(f, n);
    contact_settle(f);
    ghosts_fill_velocity(f);
}

/* All effects together, as fluxes. Buoyancy is the mean of that before and after. */
static void push_and_carry(Smoke *s, double t, double dt) {
    Flow *f = &s->flow;
    engine_charge(f->e, WISP_PHASE_ADVECT);
    if (s->obstacles.move)
        sweep_obstacles(s, t + dt);
    fluxes_begin(f, &s->fluxes, dt);
    engine_charge(f->e, WISP_PHASE_EMIT);
    sides_span(f, t, dt);
    flow_emit(f, s->emitters, t, dt);
    engine_charge(f->e, WISP_PHASE_FORCES);
    flow_confine(f, s->fluxes.push, dt);
    pressure_push_on(f, &s->pressure, s->fluxes.push, dt);
    flow_accelerate(f, s->fluxes.push, t + dt / 2, dt / 2);
    engine_charge(f->e, WISP_PHASE_ADVECT);
    fluxes_carry_scalars(f, &s->fluxes, &s->diffusion, dt);
    flow_accelerate(f, s->fluxes.push, t + dt / 2, dt / 2);
    fluxes_carry_velocity(f, &s->fluxes, &s->diffusion, dt);
    sides_update(f, t + dt);
}

Projection smoke_step(Smoke *s, double t, double dt) {
    Flow *f = &s->flow;
    FOR_AXES (axis, &f->grid)
        f->impulse[axis] +=
            dt * flow_value_at(f, quantity_along(&f->scene->fluid.force, axis), t + dt / 2);
    if (is_conservative(f->scene))
        push_and_carry(s, t, dt);
    else
        trace_and_push(s, t, dt);

    engine_charge(f->e, WISP_PHASE_PROJECT);
    return flow_project(f, &s->pressure, dt);
}

static int sampled_shapes(const Scene *scene) {
    int count = 0;
    for (int n = 0; n < scene->emitters.count; n++)
        count += shape_is_sampled(&scene_emitter(scene, n)->shape);
    for (int n = 0; n < scene->obstacles.count; n++)
        count += shape_is_sampled(&scene_obstacle(scene, n)->shape);
    return count;
}

double smoke_bytes(const Scene *scene, const WispGrid *grid) {
    const int fields = grid->dimensions * (1 + FLUXES_VELOCITIES * is_conservative(scene)) +
                       SCALAR_FIELDS + FLOW_SPARES + DIFFUSION_FIELDS * scene_diffuses(scene) +
                       obstacles_fields(scene) + 4 * sampled_shapes(scene);
    return (double)sizeof(Real) * (fields * field_storage(grid->cells, grid->dimensions) +
                                   pressure_storage(scene, grid) + (double)readout_storage(grid));
}

/* The pressure that holds the fluid against its weight, found by a step of the forces alone. */
static void start_pressure(Smoke *s, double dt) {
    Flow *f = &s->flow;
    const Grid *g = &f->grid;
    FOR_AXES (axis, g)
        array_copy(f->e, field_array(g, f->spare[axis]), field_array(g, f->u.along[axis]));
    flow_accelerate(f, f->u, 0, dt);
    flow_project(f, &s->pressure, dt);
    array_copy(f->e, field_array(g, s->pressure.p), field_array(g, s->pressure.solved));
    array_clear(f->e, field_array(g, s->pressure.solved));
    FOR_AXES (axis, g)
        view_swap(&f->spare[axis], &f->u.along[axis]);
}

static Projection start(Smoke *s) {
    const Flow *f = &s->flow;
    const double dt = 1 / f->scene->time.fps;
    flow_start(f);
    contact_settle(f);
    const Projection projection = flow_project(f, &s->pressure, dt);
    array_clear(f->e,
                field_array(&f->grid, s->pressure.p)); /* that was an impulse, not a pressure */
    array_clear(f->e, field_array(&f->grid, s->pressure.solved));
    ghosts_fill_scalars(f);
    if (s->pressure.is_incremental && scene_has_forces(f->scene))
        start_pressure(s, dt);
    return projection;
}

Projection smoke_init(Smoke *s, Engine *e, const Scene *scene) {
    *s = (Smoke){0};
    s->flow = flow_create(e, &s->pool, scene, &s->fault);
    Flow *f = &s->flow;
    s->staging = pool_zeros(e, &s->pool, readout_storage(&scene->grid));
    sides_init(f, &s->pool);
    s->emitters = emitters_create(f, &s->pool);
    s->obstacles = obstacles_create(f, &s->pool);
    s->gauges = gauges_create(f, &s->pool);
    if (is_conservative(scene))
        s->fluxes = fluxes_create(f, &s->pool);
    if (scene_diffuses(scene))
        s->diffusion = diffusion_create(f, &s->pool);
    pressure_init(f, &s->pool, &s->pressure);
    return flow_is_sound(f) ? start(s) : (Projection){0};
}

void smoke_free(Smoke *s) {
    pool_free(s->flow.e, &s->pool);
}

void smoke_read(const Smoke *s, WispField field, Real *to) {
    const View scalar = field < (WispField)SCALAR_FIELDS ? s->flow.scalar[field] : s->pressure.p;
    readout_field(&s->flow, s->staging, field, scalar, to);
}
