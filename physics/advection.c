#include "physics/advection.h"

#include "physics/advection_kernels.h"
#include "physics/ghosts.h"

static void swap(View *a, View *b) {
    const View kept = *a;
    *a = *b;
    *b = kept;
}

/* The last spare holds the first pass of MacCormack. */
static void advect_field(const Flow *f, View to, View from, int location, double dt, double keep) {
    const Box points = flow_points(f, location);
    const AdvectArgs args = {.grid = f->grid,
                             .location = location,
                             .u = f->u,
                             .courant = (Real)(dt / f->h),
                             .keep = (Real)keep,
                             .from = from,
                             .guess = f->spare[FLOW_SPARES - 1],
                             .to = to};
    if (f->scene->solver.advection == ADVECTION_SEMI_LAGRANGIAN) {
        LAUNCH(f->e, advect_trace_back, points, &args);
        return;
    }
    AdvectArgs first = args;
    first.to = args.guess;
    first.keep = 1;
    LAUNCH(f->e, advect_trace_back, points, &first);
    ghosts_fill(f, args.guess, location);
    LAUNCH(f->e, advect_correct, points, &args);
}

void flow_advect(Flow *f, double dt) {
    for (int s = 0; s < SCALAR_FIELDS; s++)
        if (f->carries[s]) {
            const double keep = exp(-f->scene->fluid.decay[s] * dt);
            advect_field(f, f->spare[0], f->scalar[s], AT_CENTERS, dt, keep);
            swap(&f->spare[0], &f->scalar[s]);
        }
    ghosts_fill_scalars(f);
    FOR_AXES (axis, &f->grid)
        advect_field(f, f->spare[axis], f->u.along[axis], axis, dt, 1);
    FOR_AXES (axis, &f->grid)
        swap(&f->spare[axis], &f->u.along[axis]);
}
