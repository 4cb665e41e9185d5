#include "physics/advection/backtrace_clipping.h"

#include "physics/advection/backtrace_clipping_kernels.h"

Box detour_box(const Flow *f, double speed, double dt) {
    const double reach = fmin(speed * dt / f->h + 3, 1e9); /* also if the speed is NaN */
    Box box = flow_box_grown(f, f->near_solids, (int)ceil(reach) - SOLIDS_FAR + 1);
    if (flow_walls_move(f)) /* the cells that are swept over may be anywhere in it */
        box = box_around(box, f->near_solids);
    FOR_AXES (axis, &f->grid) {
        const int n = f->grid.n[axis];
        /* The box was cut off at the sides before it was drawn in. */
        const bool is_whole =
            flow_is_periodic(f, axis) && (box.low[axis] <= 0 || box.high[axis] >= n);
        if (is_whole || f->near_solids.low[axis] == 0)
            box.low[axis] = 0;
        if (is_whole || f->near_solids.high[axis] > n)
            box.high[axis] = n + 1;
    }
    return box;
}

void detour_mend(const Flow *f, Box box, View to, View from, int location, double dt, double keep) {
    DetourArgs args = {f->grid,
                       f->solids,
                       location,
                       .moves = flow_walls_move(f),
                       .origin = f->origin,
                       .u = f->u,
                       .courant = (Real)(dt / f->h),
                       .keep = (Real)keep,
                       .from = from,
                       .to = to};
    args.periodic = flow_periodic_bits(f);
    LAUNCH(f->e, detour_trace, box_within(box, flow_points(f, location)), &args);
}
