#include "engine/kernel.h"
#include "physics/obstacles/cut_cells.h"

/* A Runge–Kutta stage is to = state (base + gain (from − base)) + gain A + share source,
 * where A is the change that the fluxes of `from` make in a step. */
typedef struct {
    Grid grid;
    CutCells cut_cells;
    Velocity advecting;
    int axis;
    Real courant;          /* dt / h */
    Real damping;          /* of ripples, as a share of the speed */
    Real viscous;          /* ν / h */
    Real explicit_viscous; /* the same if viscosity is one of the fluxes, or else 0 */
    View to, from, base, source;
    Real state, gain, share;
    Real zero; /* against a constant, compilers take a maximum in two instructions */
} FluxArgs;

INLINE void flux_stage(const FluxArgs *a, int c, Real outflow) {
    const Real base = AT(a->base, c),
               change = a->state * (AT(a->from, c) - base) - a->courant * outflow;
    AT(a->to, c) = a->state * base + (a->gain * change + a->share * AT(a->source, c));
}

/* Four times the flux between points c − step and c. A central flux conserves kinetic energy
 * (Harlow and Welch, Phys. Fluids 8, 1965), so it would never damp ripples of two cells. Where
 * viscosity is too weak for that, a third difference damps them. It leaves smooth flow alone. */
INLINE Real momentum_flux(const FluxArgs *a, int axis, int c, int fits) {
    const int step = grid_step(&a->grid, axis), back = grid_step(&a->grid, a->axis);
    const Real twice_speed =
        AT(a->advecting.along[axis], c) + AT(a->advecting.along[axis], c - back);
    const Real below = AT(a->from, c - step), above = AT(a->from, c);
    const Real ripple = AT(a->from, c + step) - AT(a->from, c - 2 * step) - 3 * (above - below);
    const Real damping = real_max(real_abs(twice_speed) * (2 * a->damping) - a->viscous, a->zero);
    return twice_speed * (below + above) - 4 * a->explicit_viscous * (above - below) +
           damping * (fits ? ripple : 0);
}

/* Whether the four points of that flux all lie in the box. */
INLINE int momentum_stencil_fits(const FluxArgs *a, int axis, int index) {
    return (a->grid.periodic >> axis & 1) |
           ((index >= 2) & (index < a->grid.n[axis] - 1 + (axis == a->axis)));
}

KERNEL_BY(flux_of_momentum, FluxArgs, TAGS(grid.is_2d, 2, axis, 3)) {
    const int c = grid_index(&a->grid, at);
    Real outflow = REAL_NEGATIVE_ZERO;
    FOR_AXES (axis, &a->grid) {
        const int index = point_along(at, axis);
        outflow += momentum_flux(a, axis, c + grid_step(&a->grid, axis),
                                 momentum_stencil_fits(a, axis, index + 1)) -
                   momentum_flux(a, axis, c, momentum_stencil_fits(a, axis, index));
    }
    flux_stage(a, c, outflow / 4);
}

/* The projection weighs a cut face's energy by its aperture and the fluxes do not, so there they
 * could create energy. This makes the fluxes at such a face upwind, unless viscosity does as much.
 */
KERNEL_BY(flux_upwind_at_cuts, FluxArgs, TAGS(grid.is_2d, 2, axis, 3)) {
    const int c = grid_index(&a->grid, at), back = grid_step(&a->grid, a->axis);
    const View open = a->cut_cells.aperture.along[a->axis];
    Real loss = 0;
    FOR_DIRECTIONS (direction, &a->grid) {
        const View v = a->advecting.along[direction / 2];
        const int next = c + direction_step(&a->grid, direction), face = direction % 2 ? next : c;
        const View wall = a->cut_cells.wall_velocity.along[direction / 2];
        const Real relative =
            (AT(v, face) - AT(wall, face)) + (AT(v, face - back) - AT(wall, face - back));
        const Real upwinding = real_max(real_abs(relative) / 4 - a->viscous, 0);
        loss += (real_min(AT(open, c), AT(open, next)) < 1 ? upwinding : 0) *
                (AT(a->from, c) - AT(a->from, next));
    }
    AT(a->to, c) -= a->gain * a->courant * loss;
}
