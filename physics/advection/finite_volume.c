#include "physics/advection/finite_volume.h"

#include "physics/advection/finite_volume_kernels.h"
#include "physics/obstacles/wall_conditions.h"

/* One stage, from the fluxes of `from`. */
static void launch_stage(const Domain *d, const Obstacles *o, FluxArgs *args, Field *from) {
    const Box points = domain_points(d, from->location);
    args->from = field_read(d, from, GHOSTS_FOR_ADVECTION);
    DOMAIN_LAUNCH(d, flux_of_momentum, points, args);
    if (o->cut_cells.present)
        DOMAIN_LAUNCH(d, flux_upwind_at_cuts, box_intersection(o->cut, points), args);
}

/* The first stage, with viscosity implicit. Sets the source to φ(z)(A + z u + S) − A, where A is
 * the change by advection and S that by the forces. So a steady state does not depend on dt, and
 * the stiff term stays out of the fluxes. */
static void take_implicit_stage(const MomentumStep *step, FluxArgs args, Field *u, double alpha) {
    const Domain *d = step->d;
    FluxArgs advection = args;
    advection.source = args.base;
    advection.keep = advection.share = 0;
    advection.gain = 1;
    launch_stage(d, step->o, &advection, u);
    apply_forces(d, &step->forces, u->location, args.to, args.source, step->dt);
    *step->converged &= viscous_change(d, step->o, step->diffusion, u, args.source, alpha);
    DOMAIN_LAUNCH(d, flux_split_change, domain_points(d, u->location), &args);
}

/* Whether viscosity can be one more explicit flux, of third order in time and with no solve. Its
 * fastest decay, 12 ν dt/h², is then well within the method's limit of 2.5. But a wall stencil may
 * be far stiffer, and an open or changing side needs other ghost cells for diffusion. */
static bool viscosity_is_explicit(const Domain *d, const Obstacles *o, const Field *component,
                                  double alpha) {
    return alpha <= 1.0 / 16 && !o->cut_cells.present && !component->boundary->changes &&
           !domain_has_side(d, SIDE_OPEN);
}

/* Of all ghost cells, a chain can fill only the periodic ones. */
static bool stages_can_chain(const Domain *d, const Obstacles *o) {
    return d->grid.periodic == (1 << grid_dimensions(&d->grid)) - 1 &&
           !grid_is_distributed(&d->grid) && !o->cut_cells.present;
}

static FluxArgs flux_args(const MomentumStep *step, int axis, double damping, double viscosity) {
    const Domain *d = step->d;
    const double viscous = viscosity / d->h;
    return (FluxArgs){.grid = d->grid,
                      .cut_cells = step->o->cut_cells,
                      .advecting = step->advecting,
                      .aperture = step->o->cut_cells.aperture.along[axis],
                      .axis = axis,
                      .back = grid_step(&d->grid, axis),
                      .damps = 1,
                      .courant = (Real)(step->dt / d->h),
                      .damping = (Real)damping,
                      .viscous = (Real)viscous,
                      .keep = 1};
}

/* The three stages of Wicker and Skamarock, Mon. Weather Rev. 130 (2002), which are of third order
 * since the advecting velocity is fixed. Where viscosity is too weak to damp ripples, they fade
 * within 16 cells of travel. The last stage does that alone, since it reads the middle of the step.
 */
View finite_volume_step(const MomentumStep *step, Field *u) {
    const Domain *d = step->d;
    const Obstacles *o = step->o;
    const double viscosity = d->scene->fluid.viscosity,
                 alpha = diffusion_number(d, viscosity, step->dt);
    FluxArgs args = flux_args(step, u->location, 1.0 / 256, viscosity);
    args.base = field_interior(u);
    args.source = scratch_acquire(d->scratch, "change by the forces");
    const bool is_implicit = viscosity > 0 && !viscosity_is_explicit(d, o, u, alpha);
    if (!is_implicit) {
        args.explicit_viscous = args.viscous;
        apply_forces(d, &step->forces, u->location, (View){0}, args.source, step->dt);
    }
    /* Damping sets in gradually at 64, and extrapolation seldom doubles the speed. */
    const bool has_ripples = step->speeds.length * d->h >= 32 * viscosity;
    Field stages[2], *from = u;
    for (int n = 0; n < 2; n++)
        stages[n] = field_like(u, scratch_acquire(d->scratch, "Runge-Kutta stage"));
    if (!is_implicit && stages_can_chain(d, o))
        engine_chain(d->e);
    for (int stage = 0; stage < 3; stage++) {
        Field *to = &stages[stage % 2];
        args.to = field_write(to);
        args.gain = args.share = 1 / (Real)(3 - stage);
        args.damps = stage == 2 && has_ripples;
        if (stage == 0 && is_implicit)
            take_implicit_stage(step, args, u, alpha);
        else
            launch_stage(d, o, &args, from);
        wall_conditions_apply(d, o, to);
        from = to;
    }
    engine_unchain(d->e);
    scratch_release(d->scratch, field_interior(&stages[1]));
    scratch_release(d->scratch, args.source);
    return field_interior(&stages[0]);
}

View finite_volume_predict_and_correct(const MomentumStep *step, const Field *u, Field *field) {
    const Domain *d = step->d;
    Field predicted = field_like(u, scratch_acquire(d->scratch, "predictor"));
    FluxArgs args = flux_args(step, u->location, 1.0 / 12, 0);
    args.to = field_write(&predicted);
    args.base = args.source = field_interior(field);
    args.gain = (Real)0.5;
    launch_stage(d, step->o, &args, field);
    args.to = field_write(field);
    args.base = args.source = field_interior(u);
    args.gain = 1;
    launch_stage(d, step->o, &args, &predicted);
    scratch_release(d->scratch, field_interior(&predicted));
    return args.to;
}
