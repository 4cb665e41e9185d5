#include "engine/kernel.h"
#include "physics/solids.h"
#include "solvers/laplacian.h"

typedef struct {
    Laplacian A;
    Velocity u, wall; /* the fluid's, and if the weights are stored, the obstacles' */
    View p, r;
    Real courant; /* dt / h */
    Scalar total; /* Σ p */
    Wide cells;
    int axis;
    View whole; /* the pressure of which p is a change */
    Real alpha; /* ν dt / h² */
} PressureArgs;

typedef struct {
    Grid grid;
    View fields[4];
} ClearArgs;

KERNEL(pressure_clear, ClearArgs) {
    UNROLL
    for (int n = 0; n < 4; n++)
        AT(a->fields[n], grid_index(&a->grid, at)) = 0;
}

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

/* A cut face carries the fluid's velocity through its open part, and the wall's through the rest.
 * A cell with no open face has no equation. */
INLINE Real pressure_divergence(const PressureArgs *a, int c) {
    const Grid *g = &a->A.grid;
    if (!a->A.stored)
        return velocity_divergence(g, &a->u, c);
    Real sum = 0, open = 0;
    FOR_DIRECTIONS (direction, g) {
        const int axis = direction / 2, face = c + direction % 2 * grid_step(g, axis);
        const Real share = AT(a->A.weight[axis], face);
        const Real flux =
            real_mix(AT(a->wall.along[axis], face), AT(a->u.along[axis], face), share);
        sum += direction % 2 ? flux : -flux;
        open += share;
    }
    return open > 0 ? sum : 0;
}

/* The gradient does not depend on how open a face is, as long as it is. */
INLINE Real pressure_gate(const PressureArgs *a, Point at, int axis, int end) {
    const Real side = laplacian_side(&a->A, at, axis, end);
    return !a->A.stored || laplacian_weight(&a->A, at, axis, end) > 0 ? side : 0;
}

/* r = b − A p for the equation A p = b = −(h²/dt) div u. */
KERNEL_REDUCE(pressure_residual, PressureArgs, PressureNorms, pressure_norms(0, 0, 0, 0),
              pressure_norms_add, LAPLACIAN_TAGS(A)) {
    const Grid *g = &a->A.grid;
    const int c = grid_index(g, at);
    const Real b = pressure_divergence(a, c) * (-1 / a->courant);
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
        AT(a->u.along[axis], c) -=
            a->courant * pressure_gate(a, at, axis, 0) * (p - AT(a->p, c - grid_step(g, axis)));
    return (Wide)p;
}

/* The same on the upper face of a cell beside an open side, beyond which p = 0. */
KERNEL_BY(pressure_push_out, PressureArgs, TAG(axis, 3)) {
    const int c = grid_index(&a->A.grid, at);
    AT(a->u.along[a->axis], c + grid_step(&a->A.grid, a->axis)) +=
        a->courant * pressure_gate(a, at, a->axis, 1) * AT(a->p, c);
}

KERNEL(pressure_remove_mean, PressureArgs) {
    AT(a->p, grid_index(&a->A.grid, at)) -= (Real)(SCALAR(a->total) / a->cells);
}

/* whole += p − ν div u / 2, where the divergence that was taken out is −(dt/h²) A p. Without the
 * second term a viscous fluid's pressure would take α steps to settle; with twice as much, an open
 * side is unstable. Timmermans, Minev and Van de Vosse, Int. J. Numer. Meth. Fluids 22 (1996). */
KERNEL_BY(pressure_accumulate, PressureArgs, LAPLACIAN_TAGS(A)) {
    const int c = grid_index(&a->A.grid, at);
    AT(a->whole, c) += AT(a->p, c) + a->alpha / 2 * laplacian_at(&a->A, a->p, at);
}
