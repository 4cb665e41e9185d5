#include "physics/smoke/smoke.h"

#include <string.h>

#include "physics/advection/finite_volume.h"
#include "physics/advection/transport.h"
#include "physics/boundary/openings.h"
#include "physics/diagnostics/surface_forces.h"
#include "physics/field_import.h"
#include "physics/initial_conditions.h"
#include "physics/obstacles/fresh_cells.h"
#include "physics/obstacles/wall_conditions.h"
#include "physics/smoke/combustion.h"
#include "physics/smoke/fans.h"
#include "physics/time_step.h"

static Projection project_with(Smoke *s, View source, double dt) {
    engine_charge(s->flow.domain.e, WISP_PHASE_PROJECT);
    return project(&s->flow.domain, &s->flow.obstacles, &s->pressure, &s->flow.u, source, dt);
}

static Projection project_flow(Smoke *s, double dt) {
    return project_with(s, s->flow.source.rate, dt);
}

/* Sets p to what holds the fluid up at time t, by projecting one frame of the forces alone.
 * Meanwhile u waits in the previous velocity, so the next step does not extrapolate. */
static void restart_pressure(Smoke *s, double t) {
    Flow *f = &s->flow;
    const Domain *d = &f->domain;
    const double dt = 1 / d->scene->time.fps;
    s->last_dt = 0;
    domain_clear(d, s->pressure.p);
    domain_clear(d, s->pressure.unknown);
    if (!scene_has_body_forces(d->scene))
        return;
    const Forces forces = forces_during(d, &f->scalars, &s->pressure, t, 1e-6 * dt);
    FOR_AXES (axis, &d->grid) {
        const View u = field_write(&f->u.along[axis]);
        domain_copy(d, s->previous.along[axis], u);
        apply_forces(d, &forces, axis, u, u, dt);
    }
    project_with(s, (View){0}, dt);
    if (s->pressure.is_incremental) {
        domain_copy(d, s->pressure.p, s->pressure.last);
        domain_clear(d, s->pressure.unknown);
    }
    FOR_AXES (axis, &d->grid)
        domain_copy(d, field_write(&f->u.along[axis]), s->previous.along[axis]);
}

/* For the obstacles as they are, and the fans of the step from t to t + dt. */
static void update_matrix(Smoke *s, double t, double dt) {
    const Flow *f = &s->flow;
    Box cut = f->obstacles.cut;
    if (scene_has_mobility(f->domain.scene)) {
        cut = box_union(cut, fans_set_mobility(&f->domain, &f->emitters, &s->pressure, t, dt));
        cut = box_union(cut, openings_set_mobility(&f->domain, &f->u,
                                                   s->pressure.multigrid.levels[0].A.weight));
    }
    pressure_update_matrix(&f->domain, &s->pressure, cut);
}

/* A fan that starts sets the fluid in motion at once. What does that is an impulse, not a pressure.
 */
static void switch_fans(Smoke *s, double t, double dt, double speed) {
    Flow *f = &s->flow;
    const Domain *d = &f->domain;
    const double instant = 1e-6 * dt;
    update_matrix(s, t, instant);
    fans_hold(d, &f->obstacles, &f->emitters, NULL, &f->u, speed, t, instant);
    domain_clear(d, s->pressure.unknown);
    project_flow(s, dt);
    restart_pressure(s, t);
}

static void advance_bodies(Smoke *s, double t, double dt) {
    Flow *f = &s->flow;
    engine_charge(f->domain.e, WISP_PHASE_ADVECT);
    free_bodies_advance(&f->domain, &f->obstacles, &s->bodies, &f->u, &f->scalars, &s->pressure, t,
                        dt);
}

/* To the end of the step. Without viscosity, the fluid that fills a fresh cell keeps its slip. */
static void move_walls(Smoke *s, double t, double dt) {
    Flow *f = &s->flow;
    const Domain *d = &f->domain;
    Obstacles *o = &f->obstacles;
    engine_charge(d->e, WISP_PHASE_ADVECT);
    if (o->move) {
        move_obstacles(d, o, &f->scalars, t + dt);
        Field p = field_at_centers(s->pressure.p);
        fresh_cells_fill(d, o, &p);
        field_read(d, &p, GHOSTS_PERIODIC_ONLY);
        FOR_AXES (axis, &d->grid) {
            Field previous = field_like(&f->u.along[axis], s->previous.along[axis]);
            if (!(d->scene->fluid.viscosity > 0)) {
                fresh_cells_fill(d, o, &f->u.along[axis]);
                fresh_cells_fill(d, o, &previous);
            }
            wall_conditions_apply(d, o, &f->u.along[axis]);
            wall_conditions_apply(d, o, &previous);
            field_read(d, &previous, GHOSTS_PERIODIC_ONLY);
        }
    }
    const bool is_disturbed = fans_are_disturbed(d, o, &f->emitters, t, dt);
    if (o->move || is_disturbed)
        update_matrix(s, t, dt);
    /* The pressure of a blocked fan, or of a squeezed pocket, would burst out where it is now free.
     */
    if (is_disturbed || free_bodies_squeeze(&s->bodies)) {
        domain_clear(d, s->pressure.p);
        domain_clear(d, s->pressure.unknown);
    }
}

static void diffuse(Smoke *s, double t, double dt) {
    Flow *f = &s->flow;
    engine_charge(f->domain.e, WISP_PHASE_FORCES);
    const Medium medium = {&f->domain, &f->obstacles, &f->scalars, &f->u,
                           scene_is_turbulent(f->domain.scene) ? &s->subgrid : NULL};
    diffuse_scalars(&medium, &s->diffusion, t, dt);
}

/* In the mean of the velocity `from` and the present one. */
static void transport(Smoke *s, Velocity from, double t, double dt, bool ends_step, double speed) {
    Flow *f = &s->flow;
    engine_charge(f->domain.e, WISP_PHASE_ADVECT);
    const Velocity to = velocity_read(&f->domain, &f->u, GHOSTS_FOR_ADVECTION);
    s->sweeps_backward = transport_scalars(
        &(Transport){&f->domain, &f->obstacles, &f->emitters, &s->pressure, &f->scalars, &f->u,
                     from, to, s->sweeps_backward, ends_step, speed, .source = &f->source},
        t, dt);
}

static bool has_buoyancy(ScalarList *scalars) {
    bool has = false;
    FOR_ACTIVE_SCALARS (q, scalars)
        has |= q->buoyancy != 0;
    return has;
}

static void advance_velocity(Smoke *s, double t, double dt, SpeedBounds speeds) {
    Flow *f = &s->flow;
    const Domain *d = &f->domain;
    const Obstacles *o = &f->obstacles;
    Forces forces = forces_during(d, &f->scalars, &s->pressure, t, dt);
    forces.at_faces[0] = f->added_force.is_due ? &f->added_force.faces : NULL;
    if (scene_is_turbulent(d->scene)) {
        subgrid_accelerate(d, o, &s->subgrid, &f->u, dt);
        forces.at_faces[1] = &s->subgrid.acceleration;
    }
    if (d->scene->forces.count > 0) {
        engine_charge(d->e, WISP_PHASE_FORCES);
        force_fields_update(d, &s->forces, &f->u, f->impulse, t, dt);
        forces.at_faces[2] = &s->forces.acceleration;
        engine_charge(d->e, WISP_PHASE_ADVECT);
    }
    bool converged = true;
    velocity_read(d, &f->u, GHOSTS_FOR_ADVECTION); /* while the boundary values are those of t */
    FOR_AXES (axis, &d->grid) {
        f->impulse[axis] += dt * forces.uniform[axis];
        boundary_set_time(d, &f->velocity_boundaries[axis], t + dt / 2);
        boundary_set_change(d, &f->velocity_boundaries[axis], t, dt);
    }
    advance_momentum((MomentumStep){d, o, &s->diffusion, forces, .dt = dt, speeds, &converged},
                     &f->u, &s->previous, s->last_dt);
    s->last_dt = dt;
    f->viscosity_misses += !converged;
    flow_set_boundary_time(f, t + dt);

    engine_charge(d->e, WISP_PHASE_FORCES);
    add_vorticity_confinement(d, &f->u, dt);
    wall_conditions_apply_velocity(d, o, &f->u);
    engine_charge(d->e, WISP_PHASE_EMIT);
    fans_hold(d, o, &f->emitters, s->pressure.is_incremental ? &s->pressure : NULL, &f->u,
              speeds.length, t, dt);
    openings_impose(d, &f->u, dt);
}

static void burn_and_blow(Flow *f, double t, double dt) {
    const Domain *d = &f->domain;
    engine_charge(d->e, WISP_PHASE_EMIT);
    if (f->source.rate.address) {
        volume_source_restart(d, &f->obstacles, &f->source, dt);
        emitters_blow(d, &f->obstacles, &f->emitters, &f->source, f->budgets.volumes, t, dt);
    }
    if (scene_burns(d->scene))
        combustion_burn(d, &f->obstacles, &f->scalars, &f->source, f->budgets.volumes, dt);
    engine_charge(d->e, WISP_PHASE_ADVECT);
}

/* Strang splitting, which is symmetric in time and so of second order. Buoyancy and burning must be
 * those of mid-step, so there the scalars take half a step in the old velocity, and half in the
 * new. The walls move between the two, so that each velocity meets the walls that it was projected
 * for. Otherwise the scalars take one step in the mean of the two, which blurs them less. */
static Projection step(Flow *f, double t, double dt, SpeedBounds speeds) {
    Smoke *s = (Smoke *)f;
    const double half = dt / 2;
    const bool reacts = scene_burns(f->domain.scene) || f->source.rate.address;
    const bool is_split = reacts || has_buoyancy(&f->scalars);
    FOR_ACTIVE_SCALARS (q, &f->scalars)
        scalar_survey(&f->domain, &f->obstacles, q);
    if (fans_switch_at(f->domain.scene, t))
        switch_fans(s, t, dt, speeds.length);

    budgets_begin_step(&f->domain, &f->budgets, &f->scalars);
    diffuse(s, t, half);
    advance_bodies(s, t, dt);
    if (is_split)
        transport(s, velocity_interior(&f->u), t, half, false, speeds.length);
    move_walls(s, t, dt);
    if (reacts)
        burn_and_blow(f, t, dt);
    advance_velocity(s, t, dt, speeds);
    Projection projection = project_flow(s, dt);
    if (free_bodies_squeeze(&s->bodies)) /* the fluid leaves a gap that has no open faces */
        projection.imbalance = (Imbalance){0};
    if (is_split)
        transport(s, velocity_interior(&f->u), t + half, half, true, speeds.length);
    else
        transport(s, s->previous, t, dt, true, speeds.length);
    diffuse(s, t + half, half);
    budgets_end_step(&f->domain, &f->obstacles, &f->budgets, &f->scalars, &f->u, s->previous, dt);

    scalars_set_boundary_time(&f->domain, &f->scalars, t + dt);
    FOR_SCALARS (q, &f->scalars) {
        q->diffusion_misses += q->has_missed;
        q->has_missed = false;
    }
    return projection;
}

/* After a sudden change the last pressure holds an impulse, which a far longer step would magnify.
 * The eddy viscosity that limits the step is the one that it will use. */
static double stable_step(Flow *f, double t, double span) {
    Smoke *s = (Smoke *)f;
    const Domain *d = &f->domain;
    double limit = fmin(fmin(buoyancy_time_step(f), obstacle_time_step(f, t, span)),
                        free_bodies_time_step(d, &f->obstacles, &s->bodies, t));
    if (scene_is_turbulent(d->scene))
        limit = fmin(limit, subgrid_update(d, &f->obstacles, &s->subgrid, &f->u));
    return s->last_dt > 0 ? fmin(limit, 4 * s->last_dt) : limit;
}

static double resolved_step(Flow *f, double t, double span) {
    return time_formulas_resolve(&f->domain, &((Smoke *)f)->time_formulas, t,
                                 fans_next_switch(f->domain.scene, t, span));
}

static void set_conditions(Smoke *s) {
    Flow *f = &s->flow;
    s->time_formulas = time_formulas_create(&f->domain, &f->conditions);
    s->forces = force_fields_create(&f->domain, &f->conditions);
    diffusion_adopt_scene(&f->domain, &f->pool, &s->diffusion);
    if (scene_is_turbulent(f->domain.scene))
        subgrid_adopt_scene(&f->domain, &f->conditions, &s->subgrid);
}

/* As the last step, which ended at t, has left it. */
static void restore_matrix(Smoke *s, double t) {
    const double before = s->last_dt > 0 ? s->last_dt : 1e-6 / s->flow.domain.scene->time.fps;
    update_matrix(s, t - before, before);
}

static void adopt_scene(Flow *f, double t) {
    Smoke *s = (Smoke *)f;
    set_conditions(s);
    if (f->obstacles.move)
        s->pressure.wall_velocity = f->obstacles.cut_cells.wall_velocity;
    if (domain_ok(&f->domain))
        restore_matrix(s, t);
}

static Projection start(Flow *f) {
    Smoke *s = (Smoke *)f;
    const Domain *d = &f->domain;
    s->previous = domain_zero_velocity(d, &f->pool);
    if (scene_is_turbulent(d->scene))
        s->subgrid = subgrid_create(d, &f->pool);
    set_conditions(s);
    pressure_init(d, &f->obstacles, &f->pool, &s->pressure);
    f->pressure = s->pressure.p;
    f->previous = &s->previous;
    if (domain_ok(d))
        s->bodies = free_bodies_create(d, &f->obstacles, &f->pool);
    if (!domain_ok(d))
        return (Projection){0};
    if (scene_has_partly_open_side(d->scene))
        restore_matrix(s, 0);
    set_initial_conditions(d, &f->obstacles, &f->u, &f->scalars);
    const Projection projection = project_flow(s, 1 / d->scene->time.fps);
    restart_pressure(s, 0);
    return projection;
}

static void add_velocity_to_previous(Smoke *s, double sign) {
    const Domain *d = &s->flow.domain;
    const Velocity u = velocity_read(d, &s->flow.u, GHOSTS_FOR_ADVECTION);
    FOR_AXES (axis, &d->grid)
        domain_add(d, s->previous.along[axis], sign, u.along[axis]);
}

/* Projects a velocity that the user has set. What the solve finds for such a sudden change is an
 * impulse and not a pressure, so the old pressure is put back. */
static Projection project_imported_velocity(Smoke *s) {
    const Domain *d = &s->flow.domain;
    const View *fields[] = {&s->pressure.p, &s->pressure.unknown, &s->pressure.last};
    const int count = s->pressure.is_incremental ? COUNT_OF(fields) : 1;
    const Real *saved[COUNT_OF(fields)];
    Pool pool = {0};
    for (int n = 0; n < count; n++)
        saved[n] = field_download(d->e, &pool, &d->grid, *fields[n]);
    openings_impose(d, &s->flow.u, 0);
    wall_conditions_apply_velocity(d, &s->flow.obstacles, &s->flow.u);
    domain_clear(d, s->pressure.unknown);
    const Projection projection = project_flow(s, 1 / d->scene->time.fps);
    for (int n = 0; n < count; n++)
        field_upload(d->e, &d->grid, *fields[n], saved[n]);
    pool_free(d->e, &pool);
    return projection;
}

/* The previous velocity changes alike, so that the next step does not extrapolate the change. */
static Projection import_velocity(Smoke *s, const Real *values) {
    Flow *f = &s->flow;
    const Domain *d = &f->domain;
    const int64_t bytes = box_points(grid_block(&d->grid)) * (int64_t)sizeof(Real[3]);
    Projection projection = {.converged = true};
    Pool pool = {0};
    Real *now = pool_host(d->e, &pool, bytes, NULL);
    if (now)
        flow_read(f, WISP_VELOCITY, now);
    if (now && ranks_any(d->e, bytes > 0 && memcmp(now, values, (size_t)bytes) != 0)) {
        add_velocity_to_previous(s, -1);
        field_import_velocity(d, &f->u, now, values);
        projection = project_imported_velocity(s);
        add_velocity_to_previous(s, 1);
    }
    pool_free(d->e, &pool);
    return projection;
}

static Projection write_field(Flow *f, WispField field, FieldValues values, double t) {
    Smoke *s = (Smoke *)f;
    Projection projection = {.converged = true};
    if (field == WISP_VELOCITY)
        projection = import_velocity(s, values.host);
    else
        field_import_scalar(&f->domain, &f->obstacles, &f->pool, &f->scalars,
                            scalar_of_field(field), values);
    if (t == 0)
        restart_pressure(s, 0);
    return projection;
}

/* The leanest step, with no obstacle, viscosity or noise, gets by with the four of a projection. */
static int scratch_fields(const Scene *scene) {
    if (scene->forces.count > 0)
        return FORMULA_MAX_FIELDS;
    bool is_lean =
        scene->obstacles.count == 0 && !(scene->fluid.viscosity > 0) && !scene_has_flux_form(scene);
    for (int n = 0; n < scene->emitters.count; n++)
        is_lean &= !quantity_is_set(scene_emitter(scene, n)->noise.amount);
    return is_lean ? 4 : scene->fluid.viscosity > 0 && !scene_has_flux_form(scene) ? 7 : 6;
}

static double storage(const Scene *scene, const WispGrid *grid) {
    return grid->dimensions * field_storage(grid->cells, grid->dimensions) +
           diffusion_storage(scene, grid) + subgrid_storage(scene, grid) +
           force_fields_storage(scene, grid) + pressure_storage(scene, grid);
}

/* A backtrace is stable at any step, but past about three cells the curls visibly straighten.
 *
 * Fluxes are limited by |u| + |v| + |w|. Of what drives the flow only the length is known, and the
 * sum of its components is at most √d times that. */
static double default_step(Flow *f, SpeedBounds speeds, double t, double span) {
    const Domain *d = &f->domain;
    if (!scene_has_flux_form(d->scene))
        return max_time_step(motion_bounds(f, speeds.length, t, span), 3 * d->h);
    const double root = sqrt(grid_dimensions(&d->grid));
    return max_time_step(motion_bounds(f, speeds.sum / root, t, span),
                         FINITE_VOLUME_CFL / root * d->h);
}

/* The length of the box in one frame. With a fixed number of steps in flux form it is a quarter of
 * what they allow, since the flow around a rod is faster than the rod. */
static double max_stir_speed(const Scene *scene) {
    const int steps = scene->time.steps_per_frame;
    const double cells = scene_has_flux_form(scene) && steps != SCENE_UNSET
                             ? steps * CONSERVATIVE_CFL_LIMIT / 4
                             : scene->domain.resolution;
    return cells * scene->grid.spacing * scene->time.fps;
}

static void measure_forces(Flow *f, View pressure, double t) {
    for (int n = 0; n < f->obstacles.count; n++) {
        double wrench[TWIST];
        surface_wrench_on(&f->domain, &f->obstacles, &f->u, &f->scalars, pressure, t, n, wrench);
        memcpy(f->forces[n], wrench, sizeof *f->forces);
        memcpy(f->torques[n], wrench + 3, sizeof *f->torques);
    }
}

/* The first release kept the previous velocity only for its flux form. Without it, the next step
 * does not extrapolate. */
static void serialize(Flow *f, Serializer *serializer, double t) {
    Smoke *s = (Smoke *)f;
    const Domain *d = &f->domain;
    scalars_serialize(d, &f->pool, &f->scalars, serializer);
    serialize_doubles(serializer, "flow/impulse", f->impulse, 3);
    if (serializer_has(serializer, "fluxes/last_dt")) {
        serialize_velocity(serializer, "fluxes/previous", &d->grid, s->previous);
        serialize_doubles(serializer, "fluxes/last_dt", &s->last_dt, 1);
    }
    if (serializer_has(serializer, "transport/backward"))
        serialize_flag(serializer, "transport/backward", &s->sweeps_backward);
    pressure_serialize(d, &s->pressure, serializer);
    free_bodies_serialize(&s->bodies, serializer);
    if (serializer_has_restored(serializer))
        restore_matrix(s, t);
}

const Model smoke_model = {.size = sizeof(Smoke),
                           .scratch_fields = scratch_fields,
                           .storage = storage,
                           .default_step = default_step,
                           .stable_step = stable_step,
                           .resolved_step = resolved_step,
                           .max_stir_speed = max_stir_speed,
                           .start = start,
                           .step = step,
                           .write = write_field,
                           .adopt_scene = adopt_scene,
                           .measure_forces = measure_forces,
                           .serialize = serialize};
