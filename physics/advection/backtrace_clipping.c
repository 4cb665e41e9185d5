#include "physics/advection/backtrace_clipping.h"

#include "engine/deep_halo.h"
#include "physics/advection/backtrace_clipping_kernels.h"

/* The points whose backtraces could meet an obstacle. */
static Box clipping_box(const Domain *d, const Obstacles *o, double speed, double dt) {
    const double reach = fmin(speed * dt / d->h + 3, 1e9); /* also if the speed is NaN */
    Box box = domain_grow(d, o->near, (int)ceil(reach) - MAX_WALL_DISTANCE + 1);
    FOR_AXES (axis, &d->grid) {
        const int n = d->grid.n[axis];
        const bool wraps =
            domain_is_periodic(d, axis) && (box.low[axis] <= 0 || box.high[axis] >= n);
        /* Where a side cut o->near short, it has no margin that could be taken off. */
        if (wraps || o->near.low[axis] == 0)
            box.low[axis] = 0;
        if (wraps || o->near.high[axis] > n)
            box.high[axis] = n + 1;
    }
    return box;
}

void backtrace_clip(const Domain *d, const Obstacles *o, double speed, const Backtrace *b) {
    const Box box =
        box_intersection(clipping_box(d, o, speed, b->dt), domain_points(d, b->location));
    const View marks = scratch_acquire(d->scratch, "backtraces to clip");
    ClippingArgs args = {d->grid, o->cut_cells,         b->location,
                         b->u,    (Real)(b->dt / d->h), .marks = marks};
    DOMAIN_LAUNCH(d, backtrace_mark, box, &args);
    DeepHalo h = deep_halo_open(d->e, &d->grid, b->reach + CLIPPING_REACH);
    args.grid = h.grid;
    args.cut_cells = cut_cells_far(&h, o->cut_cells);
    args.marks = deep_halo_view(&h, marks, READ_NEAR);
    args.base = deep_halo_view(&h, b->base, READ_NEAR);
    args.from = deep_halo_view(&h, b->from, READ_FAR_FILLED);
    args.to = deep_halo_view(&h, b->to, WRITTEN);
    FOR_AXES (axis, &d->grid)
        args.u.along[axis] = deep_halo_view(&h, b->u.along[axis], READ_NEAR);
    GRID_LAUNCH(d->e, &h.grid, backtrace_clipped, box, &args);
    deep_halo_close(&h);
    scratch_release(d->scratch, marks);
}
