#include "physics/advection/finite_volume.h"

#include "physics/advection/finite_volume_kernels.h"
#include "physics/obstacles/wall_conditions.h"

/* One stage, from the fluxes of `from`. */
static void launch_stage(const Domain *d, const Obstacles *o, FluxArgs *args, Field *from) {
    const Box points = domain_points(d, from->location),
              near = obstacles_points(d, o, from->location);
    args->from = field_read(d, from, GHOSTS_FOR_ADVECTION);
    DOMAIN_LAUNCH(d, flux_of_momentum, points, args);
    if (o->cut_cells.present)
        DOMAIN_LAUNCH(d, flux_upwind_at_cuts, near, args);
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
    const bool converged = viscous_change(d, o, diffusion, field, args.source, alpha);
    args.gain = -1;
    launch_stage(d, o, &args, field);
    return converged;
}

/* The three-stage Runge–Kutta method of Shu and Osher, J. Comput. Phys. 77 (1988). Returns the
 * result, in a scratch field. */
static View runge_kutta(const Domain *d, const Obstacles *o, Field *field, FluxArgs args) {
    static const double gains[3] = {1, 1.0 / 4, 2.0 / 3};
    Field stages[2], *from = field;
    for (int n = 0; n < 2; n++)
        stages[n] = field_like(field, scratch_acquire(d->scratch, "Runge-Kutta stage"));
    args.base = field_interior(field);
    args.state = 1;
    for (int stage = 0; stage < 3; stage++) {
        Field *to = &stages[stage % 2];
        args.to = field_write(to);
        args.gain = args.share = (Real)gains[stage];
        launch_stage(d, o, &args, from);
        wall_conditions_apply(d, o, to);
        from = to;
    }
    scratch_release(d->scratch, field_interior(&stages[1]));
    return field_interior(&stages[0]);
}

/* Whether viscosity can be one more explicit flux, of third order in time and with no solve. Its
 * fastest decay, 12 ν dt/h², is then well within the method's limit of 2.5. But a wall stencil may
 * be far stiffer, and an open or changing side needs other ghost cells for diffusion. */
static bool viscosity_is_explicit(const Domain *d, const Obstacles *o, const Field *component,
                                  double alpha) {
    return alpha <= 1.0 / 16 && !o->cut_cells.present && !component->boundary->changes &&
           !domain_has_side(d, SIDE_OPEN);
}

static FluxArgs flux_args(const MomentumStep *step, int axis, double damping) {
    const Domain *d = step->d;
    return (FluxArgs){.grid = d->grid,
                      .cut_cells = step->o->cut_cells,
                      .advecting = step->advecting,
                      .axis = axis,
                      .courant = (Real)(step->dt / d->h),
                      .damping = (Real)damping};
}

/* Where viscosity is too weak to damp ripples, they fade within 16 cells of travel. */
View finite_volume_step(const MomentumStep *step, Field *u) {
    const Domain *d = step->d;
    const Obstacles *o = step->o;
    const double viscosity = d->scene->fluid.viscosity,
                 alpha = diffusion_number(d, viscosity, step->dt);
    FluxArgs args = flux_args(step, u->location, 1.0 / 256);
    args.viscous = (Real)(viscosity / d->h);
    args.source = scratch_acquire(d->scratch, "change by the forces");
    domain_clear(d, args.source);
    apply_forces(d, &step->forces, u->location, args.source, args.source, step->dt);
    if (viscosity_is_explicit(d, o, u, alpha))
        args.explicit_viscous = args.viscous;
    else if (viscosity > 0)
        *step->converged &= add_diffusion(d, o, step->diffusion, args, u, alpha);
    const View next = runge_kutta(d, o, u, args);
    scratch_release(d->scratch, args.source);
    return next;
}

View finite_volume_predict_and_correct(const MomentumStep *step, const Field *u, Field *field) {
    const Domain *d = step->d;
    Field predicted = field_like(u, scratch_acquire(d->scratch, "predictor"));
    FluxArgs args = flux_args(step, u->location, 1.0 / 12);
    args.to = field_write(&predicted);
    args.base = args.source = field_interior(field);
    args.gain = (Real)0.5;
    args.share = 1;
    launch_stage(d, step->o, &args, field);
    args.to = field_write(field);
    args.base = args.source = field_interior(u);
    args.gain = 1;
    launch_stage(d, step->o, &args, &predicted);
    scratch_release(d->scratch, field_interior(&predicted));
    return args.to;
}
