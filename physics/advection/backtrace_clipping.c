#include "physics/advection/backtrace_clipping.h"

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
    const Box box = clipping_box(d, o, speed, b->dt);
    const ClippingArgs args = {.grid = d->grid,
                               .cut_cells = o->cut_cells,
                               .location = b->location,
                               .periodic = domain_periodic_axes(d),
                               .u = b->u,
                               .courant = (Real)(b->dt / d->h),
                               .base = b->base,
                               .from = b->from,
                               .to = b->to};
    LAUNCH(d->e, backtrace_clipped, box_intersection(box, domain_points(d, b->location)), &args);
}
