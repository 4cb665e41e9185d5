#include "physics/advection/semi_lagrangian.h"

#include "physics/advection/backtrace_clipping.h"
#include "physics/advection/semi_lagrangian_kernels.h"
#include "physics/diagnostics/diagnostics.h"

/* Along straight lines, with no regard for obstacles. */
static void trace(const Domain *d, const Backtrace *b, const Field *model) {
    const Box points = domain_points(d, b->location);
    const Lookup upstream = {b->from, (Real)(-b->dt / d->h)};
    const View next_w = d->grid.is_2d ? b->from : view_from(b->u.along[2], d->grid.plane);
    AdvectArgs args = {.sampling = {d->grid,
                                    b->location,
                                    domain_period(d),
                                    upstream,
                                    upstream,
                                    {b->to, b->u.along[0], b->u.along[1], next_w}},
                       .u = b->u,
                       .keep = (Real)b->keep,
                       .to = b->to};
    if (d->scene->solver.advection != ADVECTION_MACCORMACK) {
        LAUNCH(d->e, advect_trace_back, points, &args);
        return;
    }
    Field predicted = field_like(model, scratch_acquire(d->scratch, "MacCormack's predictor"));
    AdvectArgs predictor = {args.sampling, b->u, 1, field_write(&predicted)};
    predictor.sampling.streams[0] = predictor.to;
    LAUNCH(d->e, advect_trace_back, points, &predictor);
    args.sampling.value = (Lookup){field_read(d, &predicted, GHOSTS_FOR_ADVECTION), -upstream.gain};
    LAUNCH(d->e, advect_correct, points, &args);
    scratch_release(d->scratch, predictor.to);
}

/* Returns the advected values, in a scratch field. */
static View advect(const Domain *d, const Obstacles *o, Box clipped, Backtrace b, Field *field) {
    b.location = field->location;
    b.from = field_read(d, field, GHOSTS_FOR_ADVECTION);
    b.to = scratch_acquire(d->scratch, "advected field");
    trace(d, &b, field);
    if (o->cut_cells.present)
        backtrace_clip(d, o, clipped, &b);
    return b.to;
}

void semi_lagrangian_advect(const Domain *d, const Obstacles *o, VectorField *u,
                            ScalarList *scalars, double dt) {
    Backtrace b = {velocity_read(d, u, GHOSTS_FOR_ADVECTION), .dt = dt};
    const Box clipped = o->cut_cells.present
                            ? backtrace_clipping_box(d, o, velocity_speed_bound(d, u), dt)
                            : box_of(0, 0, 0);
    FOR_ACTIVE_SCALARS (q, scalars) {
        b.keep = exp(-q->decay * dt);
        field_replace(d, &q->field, advect(d, o, clipped, b, &q->field));
    }
    Velocity next = {0};
    b.keep = 1;
    FOR_AXES (axis, &d->grid)
        next.along[axis] = advect(d, o, clipped, b, &u->along[axis]);
    FOR_AXES (axis, &d->grid)
        field_replace(d, &u->along[axis], next.along[axis]);
}
