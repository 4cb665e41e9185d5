#include "physics/advection/finite_volume.h"

#include "physics/advection/finite_volume_kernels.h"
#include "physics/advection/mass_fixer.h"
#include "physics/obstacles/wall_conditions.h"

FiniteVolume finite_volume_create(const Domain *d, Pool *pool) {
    FiniteVolume fv = {.advecting = domain_zero_velocity(d, pool)};
    fv.previous = domain_zero_velocity(d, pool);
    fv.forcing = domain_zero_velocity(d, pool);
    return fv;
}

void finite_volume_serialize(const Domain *d, FiniteVolume *fv, Serializer *s) {
    serialize_velocity(s, "fluxes/previous", &d->grid, fv->previous);
    serialize_doubles(s, "fluxes/last_dt", &fv->last_dt, 1);
    serialize_doubles(s, "fluxes/owed", fv->mass_deficit, SCALAR_FIELDS);
}

void finite_volume_begin(const Domain *d, const Obstacles *o, FiniteVolume *fv, VectorField *u,
                         double dt) {
    const double lead = fv->last_dt > 0 ? fmin(dt / 2 / fv->last_dt, 1) : 0;
    const AdvectingVelocityArgs args = {d->grid,       o->cut_cells,
                                        fv->advecting, velocity_read(d, u, GHOSTS_FOR_ADVECTION),
                                        fv->previous,  (Real)lead};
    LAUNCH(d->e, flux_advecting_velocity, domain_grow(d, domain_nodes(d), 1), &args);
    FOR_AXES (axis, &d->grid) {
        Field advecting = field_like(&u->along[axis], fv->advecting.along[axis]);
        field_read(d, &advecting, GHOSTS_PERIODIC_ONLY);
        domain_clear(d, fv->forcing.along[axis]);
    }
    fv->last_dt = dt;
}

/* One stage, from the fluxes of `from`. */
static void launch_stage(const Domain *d, const Obstacles *o, FluxArgs *args, Field *from) {
    const Box points = domain_points(d, from->location),
              near = obstacles_points(d, o, from->location);
    args->from = field_read(d, from, GHOSTS_FOR_ADVECTION);
    if (from->location == AT_CENTERS) {
        LAUNCH(d->e, flux_of_scalar, points, args);
        if (o->cut_cells.present)
            LAUNCH(d->e, flux_of_children, near, args);
        return;
    }
    LAUNCH(d->e, flux_of_momentum, points, args);
    if (o->cut_cells.present)
        LAUNCH(d->e, flux_upwind_at_cuts, near, args);
}

/* Replaces the source S by φ(z)(A + z field + S) − A, where A is the change by advection. The first
 * Runge–Kutta stage is then the whole linearly implicit step. So a steady state does not depend on
 * dt, and the stiff term stays out of the fluxes. Returns whether the solves converged. */
static bool add_diffusion(const Domain *d, const Obstacles *o, Diffusion *diffusion, FluxArgs args,
                          Field *field, double alpha) {
    args.to = args.source;
    args.base = field_interior(field);
    args.gain = args.share = 1;
    launch_stage(d, o, &args, field);
    const bool converged = diffusion_rosenbrock(d, o, diffusion, field, args.source, alpha);
    args.gain = -1;
    launch_stage(d, o, &args, field);
    return converged;
}

/* The three-stage SSP Runge–Kutta method, whose stages are means of Euler steps and so keep their
 * bounds. Shu and Osher, J. Comput. Phys. 77 (1988). It adds `share` of the source, multiplies the
 * result by `keep`, and returns the sum that moving walls have created. */
static double ssp_rk3(const Domain *d, const Obstacles *o, Field *field, FluxArgs args,
                      double share, double keep) {
    static const double gains[3] = {1, 1.0 / 4, 2.0 / 3}, weights[3] = {1.0 / 6, 1.0 / 6, 2.0 / 3};
    Field stages[2], *from = field;
    for (int n = 0; n < 2; n++)
        stages[n] = field_like(field, scratch_acquire(d->scratch, "Runge-Kutta stage"));
    double created = 0;
    args.base = field_interior(field);
    args.state = 1;
    for (int stage = 0; stage < 3; stage++) {
        Field *to = &stages[stage % 2];
        args.to = field_write(to);
        args.gain = (Real)gains[stage];
        args.share = (Real)(gains[stage] * share);
        args.keep = stage == 2 ? (Real)keep : 1;
        launch_stage(d, o, &args, from);
        if (o->move && field->location == AT_CENTERS) {
            REDUCE(d->e, d->result, flux_mass_error, grid_cells(&d->grid), &args);
            created += weights[stage] * scalar_read(d->e, d->result);
        }
        wall_conditions_apply(d, o, to);
        from = to;
    }
    field_replace(d, field, field_interior(&stages[0]));
    scratch_release(d->scratch, field_interior(&stages[1]));
    return created;
}

static FluxArgs flux_args(const Domain *d, const Obstacles *o, const FiniteVolume *fv, View source,
                          double dt) {
    return (FluxArgs){.grid = d->grid,
                      .cut_cells = o->cut_cells,
                      .advecting = fv->advecting,
                      .courant = (Real)(dt / d->h),
                      .is_relative = o->move,
                      .source = source,
                      .keep = 1};
}

/* An Euler step makes no new extreme while Σ |speed| dt ≤ h in every control volume. */
static int scalar_substeps(const Domain *d, const Obstacles *o, const FiniteVolume *fv, double dt) {
    const FluxArgs args = {d->grid, o->cut_cells, .advecting = fv->advecting};
    REDUCE(d->e, d->result, flux_speed_sum, grid_cells(&d->grid), &args);
    return (int)fmin(fmax(ceil(scalar_read(d->e, d->result) * dt / d->h - 1e-6), 1), 100);
}

void finite_volume_step_scalars(const Domain *d, const Obstacles *o, FiniteVolume *fv,
                                Diffusion *diffusion, ScalarList *scalars, double dt) {
    int substeps = 0;
    FOR_ACTIVE_SCALARS (q, scalars) {
        substeps = substeps > 0 ? substeps : scalar_substeps(d, o, fv, dt);
        FluxArgs args = flux_args(d, o, fv, scratch_acquire(d->scratch, "scalar source"), dt);
        domain_clear(d, args.source);
        if (q->diffusivity > 0)
            q->diffusion_misses += !add_diffusion(d, o, diffusion, args, &q->field,
                                                  diffusion_number(d, q->diffusivity, dt));
        args.courant /= (Real)substeps;
        const double keep = exp(-q->decay * dt);
        double *deficit = &fv->mass_deficit[q->index];
        for (int n = 1; n <= substeps; n++)
            *deficit -= ssp_rk3(d, o, &q->field, args, 1.0 / substeps, n == substeps ? keep : 1);
        scratch_release(d->scratch, args.source);
        if (o->move)
            *deficit = mass_fix(d, o, &q->field, keep * *deficit);
    }
}

/* Whether viscosity can be one more explicit flux, of third order in time and with no solve. Its
 * fastest decay, 12 ν dt/h², is then well within the method's limit of 2.5. But a wall stencil may
 * be far stiffer, and an open or changing side needs other ghost cells for diffusion. */
static bool viscosity_is_explicit(const Domain *d, const Obstacles *o, const Field *component,
                                  double alpha) {
    return alpha <= 1.0 / 16 && !o->cut_cells.present && !component->boundary->changes &&
           !domain_has_side(d, SIDE_OPEN);
}

bool finite_volume_step_velocity(const Domain *d, const Obstacles *o, const FiniteVolume *fv,
                                 Diffusion *diffusion, VectorField *u, double dt) {
    const double viscosity = d->scene->fluid.viscosity, alpha = diffusion_number(d, viscosity, dt);
    bool converged = true;
    velocity_read(d, u, GHOSTS_FOR_ADVECTION); /* the ghosts at open sides depend on all of u */
    FOR_AXES (axis, &d->grid) {
        FluxArgs args = flux_args(d, o, fv, fv->forcing.along[axis], dt);
        args.axis = axis;
        args.periodic = domain_periodic_axes(d);
        args.viscous = (Real)(viscosity / d->h);
        if (viscosity_is_explicit(d, o, &u->along[axis], alpha))
            args.explicit_viscous = args.viscous;
        else if (viscosity > 0)
            converged &= add_diffusion(d, o, diffusion, args, &u->along[axis], alpha);
        ssp_rk3(d, o, &u->along[axis], args, 1, 1);
    }
    return converged;
}
