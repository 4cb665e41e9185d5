#include "physics/advection/semi_lagrangian.h"

#include "physics/advection/backtrace_clipping.h"
#include "physics/advection/semi_lagrangian_kernels.h"
#include "physics/boundary/boundary_conditions.h"
#include "physics/diagnostics/diagnostics.h"

/* The last spare holds the first pass of MacCormack. */
static void trace(const Flow *f, View to, View from, int holds, double dt, double keep) {
    const Box points = flow_points(f, location_of(holds));
    const Lookup upstream = {from, (Real)(-dt / f->h)};
    const Lookup downstream = {f->spare[FLOW_SPARES - 1], -upstream.gain};
    const Vec3 period = {flow_period(f, 0), flow_period(f, 1), flow_period(f, 2)};
    const View w = f->grid.flat ? from : view_from(f->u.along[2], f->grid.plane);
    AdvectArgs args = {{f->grid,
                        location_of(holds),
                        period,
                        upstream,
                        upstream,
                        {to, f->u.along[0], f->u.along[1], w}},
                       f->u,
                       (Real)keep,
                       to};
    if (f->scene->solver.advection != ADVECTION_MACCORMACK) {
        LAUNCH(f->e, advect_trace_back, points, &args);
        return;
    }
    AdvectArgs first = {args.sampling, f->u, 1, downstream.field};
    first.sampling.streams[0] = first.to;
    LAUNCH(f->e, advect_trace_back, points, &first);
    ghosts_fill(f, downstream.field, holds);
    args.sampling.value = downstream;
    LAUNCH(f->e, advect_correct, points, &args);
}

static void advect_field(const Flow *f, Box detours, View to, View from, int holds, double dt,
                         double keep) {
    trace(f, to, from, holds, dt, keep);
    if (f->solids.present)
        detour_mend(f, detours, to, from, location_of(holds), dt, keep);
}

void flow_advect(Flow *f, double dt) {
    const Box detours =
        f->solids.present ? detour_box(f, flow_speed_bound(f), dt) : box_of(0, 0, 0);
    for (int s = 0; s < SCALAR_FIELDS; s++)
        if (f->carries[s]) {
            const double keep = exp(-f->scene->fluid.decay[s] * dt);
            advect_field(f, detours, f->spare[0], f->scalar[s], HOLDS_SCALAR + s, dt, keep);
            view_swap(&f->spare[0], &f->scalar[s]);
        }
    ghosts_fill_scalars(f);
    FOR_AXES (axis, &f->grid)
        advect_field(f, detours, f->spare[axis], f->u.along[axis], axis, dt, 1);
    FOR_AXES (axis, &f->grid)
        view_swap(&f->spare[axis], &f->u.along[axis]);
}
