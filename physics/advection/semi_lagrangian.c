#include "physics/advection/semi_lagrangian.h"

#include "engine/deep_halo.h"
#include "physics/advection/backtrace_clipping.h"
#include "physics/advection/finite_volume.h"
#include "physics/advection/semi_lagrangian_kernels.h"

/* For a pass that samples `sampled`, whose halo is filled, and writes `to`. */
static AdvectArgs sampling_args(const Domain *d, DeepHalo *h, const Backtrace *b, View sampled,
                                View to) {
    AdvectArgs args = {.sampling = {h->grid, b->location, domain_period(d),
                                    deep_halo_view(h, sampled, READ_FAR_FILLED),
                                    .gain = (Real)(-b->dt / d->h)},
                       .from = deep_halo_view(h, b->from, READ_NEAR),
                       .base = deep_halo_view(h, b->base, READ_NEAR),
                       .to = deep_halo_view(h, to, WRITTEN)};
    FOR_AXES (axis, &d->grid)
        args.u.along[axis] = deep_halo_view(h, b->u.along[axis], READ_NEAR);
    return args;
}

static void trace_back(const Domain *d, const Backtrace *b, View predicted) {
    DeepHalo h = deep_halo_open(d->e, &d->grid, b->reach + 1);
    const AdvectArgs args = sampling_args(d, &h, b, b->from, predicted);
    GRID_LAUNCH(d->e, &h.grid, advect_trace_back, domain_points(d, b->location), &args);
    deep_halo_close(&h);
}

static void trace_forward_and_correct(const Domain *d, const Backtrace *b, Field *predicted) {
    const View sampled = field_read_far(d, predicted, GHOSTS_FOR_ADVECTION, b->reach + 1);
    DeepHalo h = deep_halo_open(d->e, &d->grid, b->reach + 1);
    AdvectArgs args = sampling_args(d, &h, b, sampled, b->to);
    args.sampling.gain *= -1;
    GRID_LAUNCH(d->e, &h.grid, advect_correct, domain_points(d, b->location), &args);
    deep_halo_close(&h);
}

/* Along straight lines, with no regard for obstacles. A point reads `from` only at its own place
 * once that has been sampled, so the result may take its place. */
static void trace(const Domain *d, const Backtrace *b, const Field *model) {
    Field predicted = field_like(model, scratch_acquire(d->scratch, "traced velocity"));
    trace_back(d, b, field_write(&predicted));
    const AdvectArgs args = {{d->grid, .field = field_interior(&predicted)},
                             .from = b->from,
                             .base = b->base,
                             .to = b->to};
    if (scene_advection(d->scene) == ADVECTION_MACCORMACK)
        trace_forward_and_correct(d, b, &predicted);
    else
        DOMAIN_LAUNCH(d, advect_add_change, domain_points(d, b->location), &args);
    scratch_release(d->scratch, field_interior(&predicted));
}

/* Linear interpolation leaves an error of order h dt, which would outweigh all others in a short
 * step. There MacCormack's predictor and corrector need no trace, and take differences. Beside an
 * obstacle only a trace can be clipped. */
static bool takes_differences(const MomentumStep *step) {
    return scene_advection(step->d->scene) == ADVECTION_MACCORMACK && !step->o->cut_cells.present &&
           step->speeds.sum * step->dt <= PREDICTOR_CORRECTOR_CFL_LIMIT * step->d->h;
}

/* Returns u + A(from) − from in a scratch field. `from` is one too, which this uses up. */
static View add_advection(const MomentumStep *step, const Field *u, Field *from) {
    const Domain *d = step->d;
    if (takes_differences(step))
        return finite_volume_predict_and_correct(step, u, from);
    const bool is_clipped = step->o->cut_cells.present;
    const View halfway = field_read_far(d, from, GHOSTS_FOR_ADVECTION,
                                        step->reach + (is_clipped ? CLIPPING_REACH : 1));
    const Backtrace b = {
        step->advecting,   halfway,
        field_interior(u), is_clipped ? scratch_acquire(d->scratch, "advected velocity") : halfway,
        u->location,       step->dt,
        step->reach};
    trace(d, &b, u);
    if (is_clipped) { /* extrapolation may have tripled the speed */
        backtrace_clip(d, step->o, 3 * step->speeds.length, &b);
        scratch_release(d->scratch, halfway);
    }
    return b.to;
}

View semi_lagrangian_step(const MomentumStep *step, const Field *u) {
    const Domain *d = step->d;
    Field halfway = field_like(u, scratch_acquire(d->scratch, "u + a/2"));
    apply_forces(d, &step->forces, u->location, field_interior(u), field_write(&halfway),
                 step->dt / 2);
    const View next = add_advection(step, u, &halfway);
    Forces without_pressure = step->forces;
    without_pressure.has_pressure = false;
    apply_forces(d, &without_pressure, u->location, next, next, step->dt);
    return next;
}

/* The forces and −∇p go into the implicit viscous solve. At low Re the pressure and the friction
 * nearly cancel, and adding them to u one after the other would lose digits. */
View semi_lagrangian_viscous_step(const MomentumStep *step, Field *u) {
    const Domain *d = step->d;
    const double alpha = diffusion_number(d, d->scene->fluid.viscosity, step->dt);
    const View forcing = scratch_acquire(d->scratch, "change by the forces");
    apply_forces(d, &step->forces, u->location, (View){0}, forcing, step->dt);

    Field halfway = field_like(u, scratch_acquire(d->scratch, "u + a/2"));
    domain_copy(d, field_write(&halfway), forcing);
    *step->converged &=
        viscous_estimate(d, step->o, step->diffusion, u, field_write(&halfway), alpha);
    AdvectArgs args = {{.grid = d->grid}, .base = field_interior(u), .to = field_write(&halfway)};
    DOMAIN_LAUNCH(d, advect_go_halfway, domain_points(d, u->location), &args);
    const View next = add_advection(step, u, &halfway);

    args.to = forcing;
    args.from = next;
    DOMAIN_LAUNCH(d, advect_add_difference, domain_points(d, u->location), &args);
    scratch_release(d->scratch, next);
    *step->converged &= viscous_change(d, step->o, step->diffusion, u, forcing, alpha);
    domain_add(d, forcing, 1, field_interior(u));
    return forcing;
}
