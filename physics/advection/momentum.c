#include "physics/advection/momentum.h"

#include "engine/deep_halo.h"
#include "physics/advection/backtrace_clipping.h"
#include "physics/advection/finite_volume.h"
#include "physics/advection/momentum_kernels.h"
#include "physics/advection/semi_lagrangian.h"

/* Overwrites `previous`. Fluxes need the mean through the whole of a cut face. */
static void extrapolate(const MomentumStep *step, VectorField *u, Velocity previous, double lead) {
    const Domain *d = step->d;
    ExtrapolateArgs args = {d->grid, step->o->cut_cells, velocity_read(d, u, GHOSTS_FOR_ADVECTION),
                            previous, (Real)lead};
    args.cut_cells.present &= scene_has_flux_form(d->scene);
    OVERLAPPED_LAUNCH(d->e, &d->grid, momentum_extrapolate, domain_ghost_nodes(d), &args);
}

static View advance_with_ghosts(const MomentumStep *step, Field *u) {
    return scene_has_flux_form(step->d->scene) ? finite_volume_step(step, u)
                                               : semi_lagrangian_viscous_step(step, u);
}

/* The fluxes and the viscous solve fill the ghost cells for the middle of the step, and u must keep
 * those of its start. So where the two may differ, they work on a copy. */
static View advance_component(const MomentumStep *step, Field *u) {
    const Domain *d = step->d;
    if (!scene_has_flux_form(d->scene) && !(d->scene->fluid.viscosity > 0))
        return semi_lagrangian_step(step, u);
    if (!u->boundary->changes && !domain_has_side(d, SIDE_OPEN) &&
        !scene_has_partly_open_side(d->scene)) {
        const View next = advance_with_ghosts(step, u);
        field_read(d, u, GHOSTS_FOR_ADVECTION);
        return next;
    }
    Field copy = field_like(u, scratch_acquire(d->scratch, "velocity"));
    domain_copy(d, field_write(&copy), field_interior(u));
    const View next = advance_with_ghosts(step, &copy);
    scratch_release(d->scratch, field_interior(&copy));
    return next;
}

void advance_momentum(MomentumStep step, VectorField *u, Velocity *previous, double last_dt) {
    const Domain *d = step.d;
    const double lead = last_dt > 0 ? fmin(step.dt / 2 / last_dt, 1) : 0;
    extrapolate(&step, u, *previous, lead);
    step.advecting = *previous;
    if (!scene_has_flux_form(d->scene)) /* a trace takes the mean velocity of the nearest faces */
        step.reach =
            deep_halo_reach(d->e, &d->grid, previous->along, step.dt / d->h, CLIPPING_REACH + 2);
    Velocity next = {0};
    FOR_AXES (axis, &d->grid)
        next.along[axis] = advance_component(&step, &u->along[axis]);
    FOR_AXES (axis, &d->grid) {
        scratch_exchange(d->scratch, next.along[axis], previous->along[axis]);
        previous->along[axis] = field_interior(&u->along[axis]);
        u->along[axis] = field_like(&u->along[axis], next.along[axis]);
    }
}
