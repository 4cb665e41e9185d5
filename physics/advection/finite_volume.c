#include "physics/advection/finite_volume.h"

#include "physics/advection/finite_volume_kernels.h"
#include "physics/advection/mass_fixer.h"
#include "physics/boundary/boundary_conditions.h"
#include "physics/obstacles/wall_conditions.h"

Fluxes fluxes_create(const Flow *f, Pool *pool) {
    Fluxes x = {.carrier = flow_new_velocity(f, pool)};
    x.previous = flow_new_velocity(f, pool);
    x.push = flow_new_velocity(f, pool);
    return x;
}

void fluxes_visit(const Flow *f, Fluxes *x, Visit *v) {
    visit_velocity(v, "fluxes/previous", &f->grid, x->previous);
    visit_doubles(v, "fluxes/last_dt", &x->last_dt, 1);
    visit_doubles(v, "fluxes/owed", x->owed, SCALAR_FIELDS);
}

void fluxes_begin(const Flow *f, Fluxes *x, double dt) {
    const double lead = x->last_dt > 0 ? fmin(dt / 2 / x->last_dt, 1) : 0;
    const CarrierArgs args = {f->grid, f->solids, x->carrier, f->u, x->previous, (Real)lead};
    LAUNCH(f->e, flux_carrier, flow_box_grown(f, flow_lattice(f), 1), &args);
    FOR_AXES (axis, &f->grid) {
        flow_wrap(f, x->carrier.along[axis]);
        array_clear(f->e, field_array(&f->grid, x->push.along[axis]));
    }
    x->last_dt = dt;
}

static void launch_stage(const Flow *f, int holds, const FluxArgs *args) {
    if (holds < AT_CENTERS) {
        LAUNCH(f->e, flux_of_momentum, flow_points(f, holds), args);
        if (f->solids.present)
            LAUNCH(f->e, flux_upwind_at_cuts, box_within(f->near_solids, flow_points(f, holds)),
                   args);
        return;
    }
    LAUNCH(f->e, flux_of_scalar, grid_cells(&f->grid), args);
    if (f->solids.present)
        LAUNCH(f->e, flux_of_children, box_within(f->near_solids, grid_cells(&f->grid)), args);
}

static void settle(const Flow *f, View field, int holds) {
    if (holds < AT_CENTERS)
        contact_hold(f, field, holds);
    else
        contact_extend(f, field);
    ghosts_fill(f, field, holds);
}

/* Makes the source S = φ(z)(A + z field + S) − A, so that the first stage below is the whole linear
 * step. A steady state then does not depend on dt, and the stiff part never meets a flux. */
static void add_diffusion(const Flow *f, Diffusion *d, FluxArgs args, int holds, double dt) {
    args.to = args.source;
    args.gain = args.share = 1;
    launch_stage(f, holds, &args);
    diffusion_add(f, args.source, args.from, holds, dt);
    diffusion_smooth(f, d, args.source, holds, dt);
    ghosts_fill(f, args.from, holds);
    args.gain = -1;
    launch_stage(f, holds, &args);
}

/* The Runge–Kutta method of three stages, each a mean of Euler steps, which so keeps their bounds.
 * Shu and Osher, J. Comput. Phys. 77 (1988). Returns the sum that moving walls made. */
static double step(Flow *f, View *field, int holds, FluxArgs args, double share, double keep) {
    static const double gains[3] = {1, 1.0 / 4, 2.0 / 3}, weights[3] = {1.0 / 6, 1.0 / 6, 2.0 / 3};
    double made = 0;
    args.base = args.from = *field;
    args.state = 1;
    for (int stage = 0; stage < 3; stage++) {
        args.to = f->spare[stage % 2];
        args.gain = (Real)gains[stage];
        args.share = (Real)(gains[stage] * share);
        args.keep = stage == 2 ? (Real)keep : 1;
        if (args.is_relative && holds >= HOLDS_SCALAR) {
            REDUCE(f->e, f->result, flux_made, grid_cells(&f->grid), &args);
            made += weights[stage] * scalar_read(f->e, f->result);
        }
        launch_stage(f, holds, &args);
        settle(f, args.to, holds);
        args.from = args.to;
    }
    view_swap(field, &f->spare[0]);
    return made;
}

static FluxArgs flux_args(const Flow *f, const Fluxes *x, View field, View source, double dt) {
    return (FluxArgs){f->grid,
                      f->solids,
                      x->carrier,
                      .courant = (Real)(dt / f->h),
                      .is_relative = flow_walls_move(f),
                      .from = field,
                      .base = field,
                      .source = source,
                      .keep = 1};
}

/* An Euler step makes no new extreme while Σ |speed| dt ≤ h in every volume. */
static int scalar_steps(const Flow *f, const Fluxes *x, double dt) {
    const FluxArgs args = {f->grid, f->solids, .carrier = x->carrier};
    REDUCE(f->e, f->result, flux_traffic, grid_cells(&f->grid), &args);
    return (int)fmin(fmax(ceil(scalar_read(f->e, f->result) * dt / f->h - 1e-6), 1), 100);
}

void fluxes_carry_scalars(Flow *f, Fluxes *x, Diffusion *d, double dt) {
    const int steps =
        f->carries[WISP_DENSITY] || f->carries[WISP_TEMPERATURE] ? scalar_steps(f, x, dt) : 0;
    for (int s = 0; s < SCALAR_FIELDS; s++) {
        if (!f->carries[s])
            continue;
        const int holds = HOLDS_SCALAR + s;
        FluxArgs args = flux_args(f, x, f->scalar[s], f->spare[2], dt);
        array_clear(f->e, field_array(&f->grid, args.source));
        if (flow_diffusivity(f, holds) > 0)
            add_diffusion(f, d, args, holds, dt);
        args.courant /= (Real)steps;
        const double keep = exp(-f->scene->fluid.decay[s] * dt);
        for (int n = 1; n <= steps; n++)
            x->owed[s] -= step(f, &f->scalar[s], holds, args, 1.0 / steps, n == steps ? keep : 1);
        if (args.is_relative)
            x->owed[s] = refund(f, s, keep * x->owed[s]);
    }
}

/* Then viscosity is one more flux, of third order in time and with no solve: its fastest decay,
 * 12 ν dt/h², is well within the stages' 2.5. But an obstacle may grip far harder, and an open or
 * changing side has other ghosts for diffusing. */
static bool viscosity_is_mild(const Flow *f, int axis, double dt) {
    return diffusion_number(f, axis, dt) <= 1.0 / 16 && !f->solids.present && !f->drifts_in[axis] &&
           !flow_has_side(f, SIDE_OPEN);
}

void fluxes_carry_velocity(Flow *f, const Fluxes *x, Diffusion *d, double dt) {
    FOR_AXES (axis, &f->grid) {
        FluxArgs args = flux_args(f, x, f->u.along[axis], x->push.along[axis], dt);
        args.axis = axis;
        args.periodic = flow_periodic_bits(f);
        args.viscous = (Real)(f->scene->fluid.viscosity / f->h);
        if (viscosity_is_mild(f, axis, dt))
            args.drag = args.viscous;
        else if (f->scene->fluid.viscosity > 0)
            add_diffusion(f, d, args, axis, dt);
        step(f, &f->u.along[axis], axis, args, 1, 1);
    }
}
