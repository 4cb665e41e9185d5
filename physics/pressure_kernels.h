#include "engine/kernel.h"
#include "physics/staggered.h"
#include "solvers/laplacian.h"

typedef struct {
    Laplacian A;
    Velocity u;
    View p, r;
    Real courant; /* dt / h */
    Scalar total; /* Σ p */
    Wide cells;
    int axis;
} PressureArgs;

/* Sums of squares. */
typedef struct {
    Wide b, r, u, p;
} PressureNorms;

INLINE PressureNorms pressure_norms(Wide b, Wide r, Wide u, Wide p) {
    const PressureNorms norms = {b, r, u, p};
    return norms;
}

INLINE PressureNorms pressure_norms_add(PressureNorms x, PressureNorms y) {
    return pressure_norms(x.b + y.b, x.r + y.r, x.u + y.u, x.p + y.p);
}

/* r = b − A p for the equation A p = b = −(h²/dt) div u. */
KERNEL_REDUCE(pressure_residual, PressureArgs, PressureNorms, pressure_norms(0, 0, 0, 0),
              pressure_norms_add, LAPLACIAN_TAGS(A)) {
    const Grid *g = &a->A.grid;
    const int c = grid_index(g, at);
    const Real b = velocity_divergence(g, &a->u, c) * (-1 / a->courant);
    const Real p = AT(a->p, c), r = b - laplacian_at(&a->A, a->p, at);
    Real speed = 0;
    FOR_AXES (axis, g)
        speed = real_max(speed, real_abs(AT(a->u.along[axis], c)));
    AT(a->r, c) = r;
    return pressure_norms(wide_product(b, b), wide_product(r, r), wide_product(speed, speed),
                          wide_product(p, p));
}

/* u −= dt ∇p on the lower faces of a cell; sums p. */
KERNEL_SUM_BY(pressure_push, PressureArgs, LAPLACIAN_TAGS(A)) {
    const Grid *g = &a->A.grid;
    const int c = grid_index(g, at);
    const Real p = AT(a->p, c);
    FOR_AXES (axis, g)
        AT(a->u.along[axis], c) -= a->courant * laplacian_weight(&a->A, at, axis, 0) *
                                   (p - AT(a->p, c - grid_step(g, axis)));
    return (Wide)p;
}

/* The same on the upper face of a cell beside an open side, beyond which p = 0. */
KERNEL_BY(pressure_push_out, PressureArgs, TAG(axis, 3)) {
    const int c = grid_index(&a->A.grid, at);
    AT(a->u.along[a->axis], c + grid_step(&a->A.grid, a->axis)) +=
        a->courant * laplacian_weight(&a->A, at, a->axis, 1) * AT(a->p, c);
}

KERNEL(pressure_remove_mean, PressureArgs) {
    AT(a->p, grid_index(&a->A.grid, at)) -= (Real)(SCALAR(a->total) / a->cells);
}
