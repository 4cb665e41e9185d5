#include "engine/kernel.h"
#include "physics/obstacles/cut_cells.h"

/* A stage is to = keep base + gain A + share source, where A is the change that the fluxes of
 * `from` make in a step. */
typedef struct {
    Grid grid;
    CutCells cut_cells;
    Velocity advecting;
    View aperture;  /* of the component's faces */
    int axis, back; /* of the component, and the step of the index along it */
    int damps;
    Real courant;          /* dt / h */
    Real damping;          /* of ripples, as a share of the speed */
    Real viscous;          /* ν / h */
    Real explicit_viscous; /* the same if viscosity is one of the fluxes, or else 0 */
    View to, from, base, source;
    Real keep, gain, share;
    Real zero; /* against a constant, compilers take a maximum in two instructions */
} FluxArgs;

/* Whether the four points around the face below `index` all lie in the box. */
INLINE int momentum_stencil_fits(const FluxArgs *a, int axis, int index) {
    return (a->grid.periodic >> axis & 1) |
           ((index >= 2) & (index < a->grid.n[axis] - 1 + (axis == a->axis)));
}

/* Four times the flux between points c − step and c. A central flux conserves kinetic energy
 * (Harlow and Welch, Phys. Fluids 8, 1965), so it would never damp ripples of two cells. Where
 * viscosity is too weak for that, a third difference damps them. It leaves smooth flow alone. */
INLINE Real momentum_flux(const FluxArgs *a, int axis, int c, int index) {
    const int step = grid_step(&a->grid, axis), back = a->back;
    const Real twice_speed =
        AT(a->advecting.along[axis], c) + AT(a->advecting.along[axis], c - back);
    const Real below = AT(a->from, c - step), above = AT(a->from, c);
    const Real flux = twice_speed * (below + above) - 4 * a->explicit_viscous * (above - below);
    if (!a->damps)
        return flux;
    const Real ripple = AT(a->from, c + step) - AT(a->from, c - 2 * step) - 3 * (above - below);
    const Real gain = 2 * a->damping * (Real)momentum_stencil_fits(a, axis, index);
    return flux + real_max(real_abs(twice_speed) * gain - a->viscous, a->zero) * ripple;
}

KERNEL_BY(flux_of_momentum, FluxArgs, TAGS(grid.is_2d, 2, damps, 2)) {
    const int c = grid_index(&a->grid, at);
    Real outflow = REAL_NEGATIVE_ZERO;
    FOR_AXES (axis, &a->grid) {
        const int index = point_along(at, axis);
        outflow += momentum_flux(a, axis, c + grid_step(&a->grid, axis), index + 1) -
                   momentum_flux(a, axis, c, index);
    }
    AT(a->to, c) = a->keep * AT(a->base, c) +
                   (a->share * AT(a->source, c) - a->gain * a->courant / 4 * outflow);
}

/* `source` holds the change D of a linearly implicit step, and `to` its part A by advection. Leaves
 * D − A as the source, and the first stage in `to`. */
KERNEL(flux_split_change, FluxArgs) {
    const int c = grid_index(&a->grid, at);
    const Real change = AT(a->source, c);
    AT(a->source, c) = change - AT(a->to, c);
    AT(a->to, c) = AT(a->base, c) + a->gain * change;
}

/* The projection weighs a cut face's energy by its aperture and the fluxes do not, so there they
 * could create energy. This makes the fluxes at such a face upwind, unless viscosity does as much.
 * The fastest decay is twice the sum of the weights, and three stages are stable up to 2.5. */
KERNEL_BY(flux_upwind_at_cuts, FluxArgs, TAG(grid.is_2d, 2)) {
    const int c = grid_index(&a->grid, at), back = a->back;
    const View open = a->aperture;
    Real loss = 0, weights = 0;
    FOR_DIRECTIONS (direction, &a->grid) {
        const View v = a->advecting.along[direction / 2];
        const int next = c + direction_step(&a->grid, direction), face = direction % 2 ? next : c;
        const View wall = a->cut_cells.wall_velocity.along[direction / 2];
        const Real relative =
            (AT(v, face) - AT(wall, face)) + (AT(v, face - back) - AT(wall, face - back));
        const Real upwinding = real_max(real_abs(relative) / 4 - a->viscous, 0);
        const Real weight = real_min(AT(open, c), AT(open, next)) < 1 ? upwinding : 0;
        loss += weight * (AT(a->from, c) - AT(a->from, next));
        weights += weight;
    }
    AT(a->to, c) -= a->gain * a->courant * loss / real_max(a->courant * weights, 1);
}
