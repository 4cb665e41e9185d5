#include "physics/advection/sweep.h"

#include "physics/advection/sweep_kernels.h"

/* Values below this are set to zero, so that a scalar's support does not grow by a cell in every
 * sweep. What a million cells lose so is still far below rounding. */
static Real negligible(const CarriedScalar *q) {
    return (Real)((double)REAL_EPSILON * (double)REAL_EPSILON * range_magnitude(q->range));
}

static void sweep_each(const Domain *d, ScalarList *scalars, const Sweep *sweep, SweepArgs args) {
    const Box cells = sweep->cells.box, faces = box_with_faces(cells, sweep->axis);
    const CarriedScalar *last = NULL;
    FOR_ACTIVE_SCALARS (q, scalars)
        last = q;
    args.face_values = scratch_acquire(d->scratch, "face values");
    FOR_ACTIVE_SCALARS (q, scalars) {
        args.q = field_read_along(d, &q->field, GHOSTS_FOR_ADVECTION, sweep->axis, cells);
        if (sweep->is_upwind)
            LAUNCH(d->e, sweep_upwind_values, faces, &args);
        else
            LAUNCH(d->e, sweep_face_values, faces, &args);
        args.q = scalar_write(q, cells);
        args.moves_volume = q == last;
        args.keep = (Real)exp(-q->decay * sweep->seconds);
        args.negligible = negligible(q);
        LAUNCH(d->e, sweep_update, cells, &args);
    }
    scratch_release(d->scratch, args.face_values);
    field_write(&scalars->excess);
}

void sweep_scalars(const Domain *d, const Obstacles *o, ScalarList *scalars, Sweep sweep) {
    SweepArgs args = {.grid = d->grid,
                      .cut_cells = o->cut_cells,
                      .near = o->near,
                      .cells = sweep.cells,
                      .axis = sweep.axis,
                      .periodic = domain_periodic_axes(d),
                      .flux = sweep.flux,
                      .gain = sweep.gain,
                      .most_outflow = sweep.most_outflow,
                      .least_volume = (Real)0x1p-20,
                      .one = 1,
                      .excess = field_read_along(d, &scalars->excess, GHOSTS_PERIODIC_ONLY,
                                                 sweep.axis, sweep.cells.box)};
    if (!(sweep.most_outflow > 0)) {
        sweep_each(d, scalars, &sweep, args);
        return;
    }
    args.limited = scratch_acquire(d->scratch, "limited flux");
    LAUNCH(d->e, sweep_limit_outflow, box_with_faces(sweep.cells.box, sweep.axis), &args);
    args.flux = args.limited;
    sweep_each(d, scalars, &sweep, args);
    scratch_release(d->scratch, args.limited);
}
