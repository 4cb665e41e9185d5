#include "physics/advection/sweep.h"

#include "physics/advection/sweep_kernels.h"
#include "physics/boundary/openings.h"

/* Values below this are set to zero, so that a scalar's support does not grow by a cell in every
 * sweep. What a million cells lose so is still far below rounding. */
static Real negligible(const CarriedScalar *q) {
    return (Real)((double)REAL_EPSILON * (double)REAL_EPSILON * range_magnitude(q->range));
}

/* Of this rank's cells, the upper ones too. */
static Box own_faces(const Domain *d, const Sweep *sweep) {
    return box_with_faces(grid_own(&d->grid, sweep->cells.box), sweep->axis);
}

static void account_for_sides(const Domain *d, const Obstacles *o, const ScalarList *scalars,
                              const CarriedScalar *q, const Sweep *sweep, const SweepArgs *args) {
    const Crossing crossing = {sweep->normal, args->flux,         args->flux,
                               sweep->gain,   sweep->is_velocity, sweep->seconds / d->h,
                               sweep->cells,  args->face_values};
    for (int side = 2 * sweep->axis; side < 2 * sweep->axis + 2; side++)
        FOR_PARTS_OF_SIDE (part, scene_side(d->scene, side))
            if (side_lets_fluid_through(side_part(scene_side(d->scene, side), part)))
                openings_measure(
                    d, o, &crossing, side, part,
                    scalar_budget_slot(d, scalars, q, budget_term_of_part(d->scene, side, part)));
}

/* For a budget, decay takes a pass of its own, which sums it. */
static void account_for_decay(const Domain *d, const Obstacles *o, ScalarList *scalars,
                              const Sweep *sweep) {
    FOR_ACTIVE_SCALARS (q, scalars)
        if (q->budget && q->decay > 0 && sweep->decays)
            scalar_change(d, o, scalars, q, sweep->cells.box, exp(-q->decay * sweep->seconds),
                          (View){0}, scalar_budget_slot(d, scalars, q, BUDGET_DECAY));
}

static void sweep_each(const Domain *d, const Obstacles *o, ScalarList *scalars, const Sweep *sweep,
                       SweepArgs args) {
    const Box cells = sweep->cells.box, faces = own_faces(d, sweep);
    args.face_values = scratch_acquire(d->scratch, "face values");
    FOR_ACTIVE_SCALARS (q, scalars) {
        args.q = field_read_along(d, &q->field, GHOSTS_FOR_ADVECTION, sweep->axis, cells);
        if (sweep->is_upwind)
            OVERLAPPED_LAUNCH(d->e, &d->grid, sweep_upwind_values, faces, &args);
        else
            OVERLAPPED_LAUNCH(d->e, &d->grid, sweep_face_values, faces, &args);
        if (q->budget && sweep->normal)
            account_for_sides(d, o, scalars, q, sweep, &args);
        args.q = scalar_write(q, cells);
        args.moves_volume = q == scalars_last_active(scalars);
        args.keep = sweep->decays && !q->budget ? (Real)exp(-q->decay * sweep->seconds) : 1;
        args.negligible = negligible(q);
        DOMAIN_LAUNCH(d, sweep_update, cells, &args);
    }
    scratch_release(d->scratch, args.face_values);
    field_write(&scalars->excess);
    account_for_decay(d, o, scalars, sweep);
}

void sweep_scalars(const Domain *d, const Obstacles *o, ScalarList *scalars, Sweep sweep) {
    SweepArgs args = {.grid = d->grid,
                      .cut_cells = o->cut_cells,
                      .cut = o->cut,
                      .cells = sweep.cells,
                      .axis = sweep.axis,
                      .flux = sweep.flux,
                      .aperture = o->cut_cells.aperture.along[sweep.axis],
                      .has_aperture = sweep.is_velocity ? 0 : 1,
                      .gain = sweep.gain,
                      .most_outflow = sweep.most_outflow,
                      .least_volume = (Real)0x1p-20,
                      .one = 1,
                      .excess = field_read_along(d, &scalars->excess, GHOSTS_PERIODIC_ONLY,
                                                 sweep.axis, sweep.cells.box)};
    if (!(sweep.most_outflow > 0)) {
        sweep_each(d, o, scalars, &sweep, args);
        return;
    }
    args.limited = scratch_acquire(d->scratch, "limited flux");
    const Box read = domain_grow(d, box_with_faces(sweep.cells.box, sweep.axis), 1);
    const int wraps = domain_is_periodic(d, sweep.axis) && sweep.cells.box.low[sweep.axis] == 0;
    args.limited_cells =
        row_span(sweep.cells.box.low[sweep.axis] - wraps, sweep.cells.box.high[sweep.axis] + wraps);
    if (wraps)
        field_wrap(d->e, &d->grid, sweep.flux, sweep.axis);
    domain_exchange(d, sweep.flux, (Halo){2, ~(1 << sweep.axis), .within = &read});
    LAUNCH(d->e, sweep_limit_outflow, own_faces(d, &sweep), &args);
    args.flux = args.limited;
    sweep_each(d, o, scalars, &sweep, args);
    scratch_release(d->scratch, args.limited);
}
