#include "physics/smoke/smoke.h"

#include "physics/advection/semi_lagrangian.h"
#include "physics/diagnostics/diagnostics.h"
#include "physics/diagnostics/surface_forces.h"
#include "physics/evaluate.h"
#include "physics/field_import.h"
#include "physics/initial_conditions.h"
#include "physics/obstacles/fresh_cells.h"
#include "physics/obstacles/wall_conditions.h"
#include "physics/smoke/body_forces.h"

/* Moves the obstacles to time t, after fresh_cells_find. Fresh cells get their donors' pressure, as
 * the next solve's initial guess. */
static void move_obstacles(Smoke *s, double t) {
    const Domain *d = &s->flow.domain;
    Obstacles *o = &s->flow.obstacles;
    Field p = field_at_centers(s->pressure.p);
    fresh_cells_fill(d, o, &p);
    obstacles_place(d, o, t);
    wall_conditions_apply(d, o, &p);
    pressure_update_matrix(d, o, &s->pressure);
}

static void apply_wall_conditions(Flow *f) {
    wall_conditions_apply_velocity(&f->domain, &f->obstacles, &f->u);
    wall_conditions_apply_scalars(&f->domain, &f->obstacles, &f->scalars);
}

/* Other storage with the velocity's locations, for the sum of the forces. */
static VectorField forcing_in(const Flow *f, Velocity storage) {
    VectorField forcing = {0};
    FOR_AXES (axis, &f->domain.grid)
        forcing.along[axis] = field_like(&f->u.along[axis], storage.along[axis]);
    return forcing;
}

/* Puts the forces and −∇p into the implicit viscous solve. At low Re the pressure and the friction
 * nearly cancel, and adding them to u one after the other would lose digits. */
static void add_forces_and_viscosity(Smoke *s, double t, double dt) {
    Flow *f = &s->flow;
    const Domain *d = &f->domain;
    Velocity change = {0};
    FOR_AXES (axis, &d->grid)
        domain_clear(d, change.along[axis] = scratch_acquire(d->scratch, "change of velocity"));
    VectorField forcing = forcing_in(f, change);
    add_body_forces(d, &f->scalars, &forcing, t + dt / 2, dt);
    add_pressure_gradient(d, &s->pressure, &forcing, dt);
    const double alpha = diffusion_number(d, d->scene->fluid.viscosity, dt);
    bool converged = true;
    FOR_AXES (axis, &d->grid) {
        converged &= diffusion_backward_euler(d, &f->obstacles, &s->diffusion, &f->u.along[axis],
                                              change.along[axis], alpha);
        scratch_release(d->scratch, change.along[axis]);
    }
    f->viscosity_misses += !converged;
}

/* Everything but the projection, by operator splitting with semi-Lagrangian advection. */
static void semi_lagrangian_step(Smoke *s, double t, double dt) {
    Flow *f = &s->flow;
    const Domain *d = &f->domain;
    Obstacles *o = &f->obstacles;
    engine_charge(d->e, WISP_PHASE_EMIT);
    flow_set_boundary_time(f, t + dt);
    emitters_apply(d, o, &f->emitters, &f->u, &f->scalars, t, dt);

    engine_charge(d->e, WISP_PHASE_ADVECT);
    if (o->move)
        fresh_cells_find(d, o, t + dt);
    semi_lagrangian_advect(d, o, &f->u, &f->scalars, dt);
    if (o->move)
        move_obstacles(s, t + dt);
    apply_wall_conditions(f);

    engine_charge(d->e, WISP_PHASE_FORCES);
    add_vorticity_confinement(d, &f->u, &f->u, dt);
    if (d->scene->fluid.viscosity > 0)
        add_forces_and_viscosity(s, t, dt);
    else
        add_body_forces(d, &f->scalars, &f->u, t + dt / 2, dt);
    wall_conditions_apply_velocity(d, o, &f->u);
    diffuse_scalars(d, o, &s->diffusion, &f->scalars, dt);
}

/* Moves the obstacles to time t. What that takes from each scalar goes to the mass fixer. */
static void move_obstacles_conservatively(Smoke *s, double t) {
    Flow *f = &s->flow;
    const Domain *d = &f->domain;
    double *deficit = s->finite_volume.mass_deficit;
    fresh_cells_find(d, &f->obstacles, t);
    FOR_ACTIVE_SCALARS (q, &f->scalars) {
        deficit[q->index] += scalar_sum(d, &f->obstacles, q);
        fresh_cells_fill(d, &f->obstacles, &q->field);
    }
    move_obstacles(s, t);
    FOR_ACTIVE_SCALARS (q, &f->scalars)
        deficit[q->index] -= scalar_sum(d, &f->obstacles, q);
    apply_wall_conditions(f);
}

/* Everything but the projection, by finite volumes. The buoyancy is the mean of that before and
 * after the scalars' step. */
static void finite_volume_step(Smoke *s, double t, double dt) {
    Flow *f = &s->flow;
    const Domain *d = &f->domain;
    const Obstacles *o = &f->obstacles;
    FiniteVolume *fv = &s->finite_volume;
    VectorField forcing = forcing_in(f, fv->forcing);
    engine_charge(d->e, WISP_PHASE_ADVECT);
    if (o->move)
        move_obstacles_conservatively(s, t + dt);
    finite_volume_begin(d, o, fv, &f->u, dt);

    engine_charge(d->e, WISP_PHASE_EMIT);
    flow_set_boundary_time(f, t + dt / 2);
    flow_set_boundary_change(f, t, dt);
    emitters_apply(d, o, &f->emitters, &f->u, &f->scalars, t, dt);

    engine_charge(d->e, WISP_PHASE_FORCES);
    if (d->scene->fluid.vorticity != 0)
        velocity_write(&f->u); /* so that confinement sees the boundary values of mid-step */
    add_vorticity_confinement(d, &f->u, &forcing, dt);
    add_pressure_gradient(d, &s->pressure, &forcing, dt);
    add_body_forces(d, &f->scalars, &forcing, t + dt / 2, dt / 2);

    engine_charge(d->e, WISP_PHASE_ADVECT);
    finite_volume_step_scalars(d, o, fv, &s->diffusion, &f->scalars, dt);
    add_body_forces(d, &f->scalars, &forcing, t + dt / 2, dt / 2);
    f->viscosity_misses += !finite_volume_step_velocity(d, o, fv, &s->diffusion, &f->u, dt);
    flow_set_boundary_time(f, t + dt);
}

static Projection project_flow(Smoke *s, double dt) {
    return project(&s->flow.domain, &s->flow.obstacles, &s->pressure, &s->flow.u, dt);
}

static Projection step(Flow *f, double t, double dt) {
    Smoke *s = (Smoke *)f;
    const Domain *d = &f->domain;
    velocity_read(d, &f->u, GHOSTS_FOR_ADVECTION); /* while the boundary values are those of t */
    FOR_AXES (axis, &d->grid)
        f->impulse[axis] +=
            dt * quantity_at_time(d, quantity_along(&d->scene->fluid.force, axis), t + dt / 2);
    if (scene_is_conservative(d->scene))
        finite_volume_step(s, t, dt);
    else
        semi_lagrangian_step(s, t, dt);

    engine_charge(d->e, WISP_PHASE_PROJECT);
    return project_flow(s, dt);
}

/* Sets p to the hydrostatic pressure, by projecting one step of the forces alone. The projection
 * takes all the scratch, so u waits meanwhile in fields that are idle between steps. */
static void find_hydrostatic_pressure(Smoke *s, double dt) {
    Flow *f = &s->flow;
    const Domain *d = &f->domain;
    const Cg *idle = &s->diffusion.cg;
    const Velocity saved = scene_is_conservative(d->scene)
                               ? s->finite_volume.forcing
                               : (Velocity){{idle->r, idle->p, idle->z}};
    FOR_AXES (axis, &d->grid)
        domain_copy(d, saved.along[axis], field_interior(&f->u.along[axis]));
    add_body_forces(d, &f->scalars, &f->u, 0, dt);
    project_flow(s, dt);
    domain_copy(d, s->pressure.p, s->pressure.unknown);
    domain_clear(d, s->pressure.unknown);
    FOR_AXES (axis, &d->grid)
        domain_copy(d, field_write(&f->u.along[axis]), saved.along[axis]);
}

/* Nothing has moved at t = 0, so the only pressure is what holds the fluid up. */
static void set_initial_pressure(Smoke *s) {
    const Domain *d = &s->flow.domain;
    domain_clear(d, s->pressure.p);
    domain_clear(d, s->pressure.unknown);
    if (s->pressure.is_incremental && scene_has_body_forces(d->scene))
        find_hydrostatic_pressure(s, 1 / d->scene->time.fps);
}

static Projection start(Flow *f) {
    Smoke *s = (Smoke *)f;
    const Domain *d = &f->domain;
    if (scene_is_conservative(d->scene))
        s->finite_volume = finite_volume_create(d, &f->pool);
    if (scene_diffuses(d->scene))
        s->diffusion = diffusion_create(d, &f->pool);
    pressure_init(d, &f->obstacles, &f->pool, &s->pressure);
    f->pressure = s->pressure.p;
    if (!domain_ok(d))
        return (Projection){0};
    set_initial_conditions(d, &f->u, &f->scalars);
    apply_wall_conditions(f);
    const Projection projection = project_flow(s, 1 / d->scene->time.fps);
    set_initial_pressure(s);
    return projection;
}

/* Projects a velocity that the user has set. What the solve finds for such a sudden change is an
 * impulse and not a pressure, so the old pressure is put back. */
static Projection project_imported_velocity(Smoke *s) {
    const Domain *d = &s->flow.domain;
    Pool pool = {0};
    const Real *p = field_download(d->e, &pool, &d->grid, s->pressure.p);
    const Real *unknown = field_download(d->e, &pool, &d->grid, s->pressure.unknown);
    wall_conditions_apply_velocity(d, &s->flow.obstacles, &s->flow.u);
    const Projection projection = project_flow(s, 1 / d->scene->time.fps);
    field_upload(d->e, &d->grid, s->pressure.p, p);
    field_upload(d->e, &d->grid, s->pressure.unknown, unknown);
    pool_free(d->e, &pool);
    s->finite_volume.last_dt = 0; /* the next step must not extrapolate across the change */
    return projection;
}

static bool import_velocity(Flow *f, const Real *values) {
    const Domain *d = &f->domain;
    Pool pool = {0};
    Real *now =
        pool_host(d->e, &pool, box_points(grid_cells(&d->grid)) * (int64_t)sizeof(Real[3]), NULL);
    if (now)
        flow_read(f, WISP_VELOCITY, now);
    const bool changed = now && field_import_velocity(d, &f->u, now, values);
    pool_free(d->e, &pool);
    return changed;
}

static Projection write_field(Flow *f, WispField field, const Real *values, double t) {
    Smoke *s = (Smoke *)f;
    Projection projection = {.converged = true};
    if (field != WISP_VELOCITY) {
        field_import_scalar(&f->domain, &f->scalars.items[field], values);
        wall_conditions_apply_scalars(&f->domain, &f->obstacles, &f->scalars);
        s->finite_volume.mass_deficit[field] = 0;
    } else if (import_velocity(f, values)) {
        projection = project_imported_velocity(s);
    }
    if (t == 0)
        set_initial_pressure(s);
    return projection;
}

static double storage(const Scene *scene, const WispGrid *grid) {
    const int fields = grid->dimensions * FINITE_VOLUME_VELOCITIES * scene_is_conservative(scene) +
                       DIFFUSION_FIELDS * scene_diffuses(scene);
    return fields * field_storage(grid->cells, grid->dimensions) + pressure_storage(scene, grid);
}

/* A backtrace is stable at any step, but past about three cells the curls visibly straighten. */
static double default_cfl(const Scene *scene) {
    return scene_is_conservative(scene) ? CONSERVATIVE_CFL_LIMIT / 2 : 3;
}

/* The length of the box in one frame. With a fixed number of conservative steps it is a quarter of
 * what they allow, since the flow around a rod is faster than the rod. */
static double max_stir_speed(const Scene *scene) {
    const int steps = scene->time.steps_per_frame;
    const double cells = scene_is_conservative(scene) && steps != SCENE_UNSET
                             ? steps * CONSERVATIVE_CFL_LIMIT / 4
                             : scene->domain.resolution;
    return cells * scene->grid.spacing * scene->time.fps;
}

static void measure_forces(Flow *f, View pressure, double t) {
    surface_forces(&f->domain, &f->obstacles, &f->u, &f->scalars, pressure, t, f->forces);
}

static void serialize(Flow *f, Serializer *serializer) {
    Smoke *s = (Smoke *)f;
    const Domain *d = &f->domain;
    FOR_SCALARS (q, &f->scalars) {
        const ShortText name = serializer_path("flow", q->name);
        q->is_active |= serializer_finds(serializer, name.text); /* a program may have set it */
        if (q->is_active)
            field_serialize(d, &q->field, serializer, name.text);
    }
    serialize_doubles(serializer, "flow/impulse", f->impulse, 3);
    if (scene_is_conservative(d->scene))
        finite_volume_serialize(d, &s->finite_volume, serializer);
    pressure_serialize(d, &f->obstacles, &s->pressure, serializer);
}

const Model smoke_model = {.size = sizeof(Smoke),
                           .storage = storage,
                           .default_cfl = default_cfl,
                           .max_stir_speed = max_stir_speed,
                           .start = start,
                           .step = step,
                           .write = write_field,
                           .measure_forces = measure_forces,
                           .serialize = serialize};
