#include "physics/smoke/smoke.h"

#include "base/fields.h"
#include "physics/advection/semi_lagrangian.h"
#include "physics/boundary/boundary_conditions.h"
#include "physics/boundary/boundary_values.h"
#include "physics/diagnostics/diagnostics.h"
#include "physics/field_import.h"
#include "physics/initial_conditions.h"
#include "physics/obstacles/fresh_cells.h"
#include "physics/obstacles/wall_conditions.h"
#include "physics/smoke/body_forces.h"
#include "physics/smoke/emitters.h"

/* To where sweep_foresee saw them. The pressure goes along, as the next one's first guess. */
static void move_obstacles(Smoke *s, double t) {
    Flow *f = &s->world.flow;
    contact_fetch(f, s->pressure.p);
    obstacles_place(f, &s->world.obstacles, t);
    contact_extend(f, s->pressure.p);
    pressure_follow_obstacles(f, &s->pressure);
}

/* Pressure and friction may each be huge, so they meet before either reaches the velocity. */
static void accelerate_viscous(Smoke *s, double t, double dt) {
    const Flow *f = &s->world.flow;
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
    Flow *f = &s->world.flow;
    engine_charge(f->e, WISP_PHASE_EMIT);
    sides_update(f, t + dt);
    flow_emit(f, s->world.emitters, t, dt);
    engine_charge(f->e, WISP_PHASE_ADVECT);
    if (s->world.obstacles.move)
        sweep_foresee(f, &s->world.obstacles, t + dt);
    flow_advect(f, dt);
    if (s->world.obstacles.move)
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
    Flow *f = &s->world.flow;
    sweep_foresee(f, &s->world.obstacles, t);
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
    Flow *f = &s->world.flow;
    engine_charge(f->e, WISP_PHASE_ADVECT);
    if (s->world.obstacles.move)
        sweep_obstacles(s, t + dt);
    fluxes_begin(f, &s->fluxes, dt);
    engine_charge(f->e, WISP_PHASE_EMIT);
    sides_span(f, t, dt);
    flow_emit(f, s->world.emitters, t, dt);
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

static Projection step(World *w, double t, double dt) {
    Smoke *s = (Smoke *)w;
    Flow *f = &s->world.flow;
    FOR_AXES (axis, &f->grid)
        f->impulse[axis] +=
            dt * flow_value_at(f, quantity_along(&f->scene->fluid.force, axis), t + dt / 2);
    if (scene_is_conservative(f->scene))
        push_and_carry(s, t, dt);
    else
        trace_and_push(s, t, dt);

    engine_charge(f->e, WISP_PHASE_PROJECT);
    Projection projection = flow_project(f, &s->pressure, dt);
    projection.missed_diffusion = s->diffusion.missed;
    s->diffusion.missed = 0;
    return projection;
}

/* The pressure that holds the fluid against its weight, found by a step of the forces alone. */
static void start_pressure(Smoke *s, double dt) {
    Flow *f = &s->world.flow;
    const Grid *g = &f->grid;
    const Cg *idle = &s->diffusion.cg;
    const Velocity kept =
        scene_is_conservative(f->scene) ? s->fluxes.push : (Velocity){{idle->r, idle->p, idle->z}};
    FOR_AXES (axis, g)
        array_copy(f->e, field_array(g, kept.along[axis]), field_array(g, f->u.along[axis]));
    flow_accelerate(f, f->u, 0, dt);
    flow_project(f, &s->pressure, dt);
    array_copy(f->e, field_array(g, s->pressure.p), field_array(g, s->pressure.solved));
    array_clear(f->e, field_array(g, s->pressure.solved));
    FOR_AXES (axis, g)
        array_copy(f->e, field_array(g, f->u.along[axis]), field_array(g, kept.along[axis]));
}

static void allocate(Smoke *s) {
    const Flow *f = &s->world.flow;
    if (scene_is_conservative(f->scene))
        s->fluxes = fluxes_create(f, &s->world.pool);
    if (scene_diffuses(f->scene))
        s->diffusion = diffusion_create(f, &s->world.pool);
    pressure_init(f, &s->world.pool, &s->pressure);
    s->world.pressure = s->pressure.p;
}

/* Nothing has moved yet, so the pressure is only what holds the fluid up. */
static void reset_pressure(Smoke *s) {
    const Flow *f = &s->world.flow;
    array_clear(f->e, field_array(&f->grid, s->pressure.p));
    array_clear(f->e, field_array(&f->grid, s->pressure.solved));
    if (s->pressure.is_incremental && scene_has_forces(f->scene))
        start_pressure(s, 1 / f->scene->time.fps);
}

static Projection start(World *w) {
    Smoke *s = (Smoke *)w;
    const Flow *f = &w->flow;
    allocate(s);
    if (!flow_is_sound(f))
        return (Projection){0};
    flow_start(f);
    contact_settle(f);
    const Projection projection = flow_project(f, &s->pressure, 1 / f->scene->time.fps);
    ghosts_fill_scalars(f);
    reset_pressure(s);
    return projection;
}

/* What projects a sudden change is an impulse and not a pressure, so the flow keeps its own. */
static Projection project_written(Smoke *s) {
    const Flow *f = &s->world.flow;
    Pool pool = {0};
    const Real *p = field_download(f->e, &pool, &f->grid, s->pressure.p);
    const Real *solved = field_download(f->e, &pool, &f->grid, s->pressure.solved);
    contact_hold_velocity(f);
    const Projection projection = flow_project(f, &s->pressure, 1 / f->scene->time.fps);
    field_upload(f->e, &f->grid, s->pressure.p, p);
    field_upload(f->e, &f->grid, s->pressure.solved, solved);
    pool_free(f->e, &pool);
    s->fluxes.last_dt = 0; /* the last velocity says nothing of the next */
    return projection;
}

static Projection write_field(World *w, WispField field, const Real *values, double t) {
    Smoke *s = (Smoke *)w;
    Projection projection = {.converged = true};
    if (field != WISP_VELOCITY) {
        intake_scalar(&w->flow, field, values);
        contact_extend_scalars(&w->flow);
        s->fluxes.owed[field] = 0;
    } else if (intake_velocity(w, values)) {
        projection = project_written(s);
    }
    ghosts_fill_scalars(&w->flow);
    if (t == 0)
        reset_pressure(s);
    return projection;
}

static double storage(const Scene *scene, const WispGrid *grid) {
    const int fields = grid->dimensions * FLUXES_VELOCITIES * scene_is_conservative(scene) +
                       DIFFUSION_FIELDS * scene_diffuses(scene);
    return fields * field_storage(grid->cells, grid->dimensions) + pressure_storage(scene, grid);
}

/* Tracing back is stable at any step; past about three cells the curls visibly straighten. */
static double usual_cfl(const Scene *scene) {
    return scene_is_conservative(scene) ? CONSERVATIVE_CFL_LIMIT / 2 : 3;
}

/* The box in a frame; or, if the steps are fixed and have a limit, a quarter of that, since the
 * flow round a rod is faster than the rod. */
static double fastest_stir(const Scene *scene) {
    const int steps = scene->time.steps_per_frame;
    const double cells = scene_is_conservative(scene) && steps != SCENE_UNSET
                             ? steps * CONSERVATIVE_CFL_LIMIT / 4
                             : scene->domain.resolution;
    return cells * scene->grid.spacing * scene->time.fps;
}

static void weigh(const World *w, View pressure, double t) {
    gauges_weigh(&w->flow, &w->gauges, &w->obstacles, pressure, t);
}

static void visit(World *w, Visit *v) {
    Smoke *s = (Smoke *)w;
    Flow *f = &w->flow;
    for (int n = 0; n < SCALAR_FIELDS; n++) {
        const Phrase name = visit_name("flow", field_names[n]);
        f->carries[n] |= visit_finds(v, name.text); /* it was written, and not set by the scene */
        if (f->carries[n])
            visit_field(v, name.text, &f->grid, f->scalar[n]);
    }
    visit_doubles(v, "flow/impulse", f->impulse, 3);
    if (scene_is_conservative(f->scene))
        fluxes_visit(f, &s->fluxes, v);
    pressure_visit(f, &s->pressure, v);
}

const Model smoke_model = {sizeof(Smoke), false, storage,     usual_cfl, fastest_stir,
                           start,         step,  write_field, weigh,     visit};
