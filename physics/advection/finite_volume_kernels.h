#include "engine/kernel.h"
#include "physics/obstacles/cut_cells.h"

typedef struct {
    Grid grid;
    CutCells cut_cells;
    Velocity advecting, u, previous;
    Real lead; /* dt / (2 last dt), by which u is extrapolated to the middle of the step */
} AdvectingVelocityArgs;

KERNEL_BY(flux_advecting_velocity, AdvectingVelocityArgs,
          TAGS(grid.is_2d, 2, cut_cells.present, 2)) {
    const int c = grid_index(&a->grid, at);
    FOR_AXES (axis, &a->grid) {
        const Real u = AT(a->u.along[axis], c),
                   middle = u + a->lead * (u - AT(a->previous.along[axis], c));
        AT(a->previous.along[axis], c) = u;
        AT(a->advecting.along[axis], c) =
            a->cut_cells.present ? real_mix(AT(a->cut_cells.wall_velocity.along[axis], c), middle,
                                            AT(a->cut_cells.aperture.along[axis], c))
                                 : middle;
    }
}

/* A Runge–Kutta stage is to = keep (state (base + gain (from − base)) + gain A + share source),
 * where A is the change that the fluxes of `from` make in a step. */
typedef struct {
    Grid grid;
    CutCells cut_cells;
    Velocity advecting;
    int axis;
    int periodic;          /* a bit for each axis */
    Real courant;          /* dt / h */
    Real is_relative;      /* 1 if walls move; each flux is then of the value less the cell's own */
    Real viscous;          /* ν / h */
    Real explicit_viscous; /* the same if viscosity is one of the fluxes, or else 0 */
    View to, from, base, source;
    Real state, gain, share, keep;
} FluxArgs;

INLINE void flux_stage(const FluxArgs *a, int c, Real outflow) {
    const Real base = AT(a->base, c),
               change = a->state * (AT(a->from, c) - base) - a->courant * outflow;
    AT(a->to, c) = a->keep * (a->state * base + (a->gain * change + a->share * AT(a->source, c)));
}

/* The flux between points c − step and c. A central flux conserves kinetic energy (Harlow and
 * Welch, Phys. Fluids 8, 1965), so it would never damp ripples of two cells. Where viscosity is too
 * weak for that, a third difference damps them within 16 cells of travel. It leaves smooth flow
 * alone. */
INLINE Real momentum_flux(const FluxArgs *a, int axis, int c, int fits) {
    const int step = grid_step(&a->grid, axis), back = grid_step(&a->grid, a->axis);
    const Real speed =
        (AT(a->advecting.along[axis], c) + AT(a->advecting.along[axis], c - back)) / 2;
    const Real below = AT(a->from, c - step), above = AT(a->from, c);
    const Real ripple = AT(a->from, c + step) - AT(a->from, c - 2 * step) - 3 * (above - below);
    const Real damping = real_max(real_abs(speed) * (Real)(1.0 / 256) - a->viscous / 4, 0);
    return speed * (below + above) / 2 - a->explicit_viscous * (above - below) +
           (fits ? damping * ripple : 0);
}

/* Whether the four points of that flux all lie in the box. */
INLINE int momentum_stencil_fits(const FluxArgs *a, int axis, int index) {
    return (a->periodic >> axis & 1) |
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
    flux_stage(a, c, outflow);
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
        const Real upwinding =
            real_max(real_abs(AT(v, face) + AT(v, face - back)) / 4 - a->viscous, 0);
        loss += (real_min(AT(open, c), AT(open, next)) < 1 ? upwinding : 0) *
                (AT(a->from, c) - AT(a->from, next));
    }
    AT(a->to, c) -= a->gain * a->courant * loss;
}

/* Koren's limiter (1993): the difference from an upwind cell's value to its face's, given the
 * differences before and after that cell. It is of third order where that makes no new extreme. */
INLINE Real koren_limiter(Real before, Real after) {
    const Real sign = after > 0 ? 1 : -1, p = sign * before, q = sign * after;
    return sign * real_max(real_min(real_min(p, q), (p + 2 * q) * (Real)(1.0 / 6)), 0);
}

INLINE Real flux_is_open(const FluxArgs *a, int axis, int face) {
    return !a->cut_cells.present || AT(a->cut_cells.aperture.along[axis], face) > 0 ? 1 : 0;
}

/* The flux through the lower face of cell c. No slope is taken across a closed face. */
INLINE Real scalar_flux(const FluxArgs *a, int axis, int c, Real own) {
    const int step = grid_step(&a->grid, axis);
    const Real speed = flux_is_open(a, axis, c) * AT(a->advecting.along[axis], c);
    const Real below = AT(a->from, c - step), above = AT(a->from, c);
    const Real from_below = flux_is_open(a, axis, c - step) * (below - AT(a->from, c - 2 * step));
    const Real from_above = flux_is_open(a, axis, c + step) * (above - AT(a->from, c + step));
    const Real upwind = speed > 0 ? below : above, downwind = speed > 0 ? above : below;
    return speed *
           (upwind - own + koren_limiter(speed > 0 ? from_below : from_above, downwind - upwind));
}

INLINE Real scalar_outflow(const FluxArgs *a, int c) {
    const Real own = a->cut_cells.present ? a->is_relative * AT(a->from, c) : 0;
    Real outflow = 0;
    FOR_AXES (axis, &a->grid)
        outflow +=
            scalar_flux(a, axis, c + grid_step(&a->grid, axis), own) - scalar_flux(a, axis, c, own);
    return outflow;
}

KERNEL_BY(flux_of_scalar, FluxArgs, TAGS(grid.is_2d, 2, cut_cells.present, 2)) {
    const int c = grid_index(&a->grid, at);
    flux_stage(a, c, scalar_outflow(a, c));
}

/* The sum that is created by subtracting the cells' own values from their fluxes. */
KERNEL_SUM(flux_mass_error, FluxArgs) {
    const int c = grid_index(&a->grid, at);
    Wide outflow = 0;
    FOR_AXES (axis, &a->grid) {
        const int above = c + grid_step(&a->grid, axis);
        outflow += (Wide)(flux_is_open(a, axis, above) * AT(a->advecting.along[axis], above)) -
                   (Wide)(flux_is_open(a, axis, c) * AT(a->advecting.along[axis], c));
    }
    return wide_product(a->courant, AT(a->from, c)) * outflow;
}

/* A cell and those merged with it are one control volume, so a small cut cell needs no small step.
 * This gives the parent their fluxes. */
KERNEL_BRANCHING(flux_of_children, FluxArgs, NO_TAG) {
    const int c = grid_index(&a->grid, at);
    if (real_abs(AT(a->cut_cells.distance, c) - 1) > 1)
        return;
    for (int direction = 0; direction < 2 * grid_dimensions(&a->grid); direction++)
        if (cell_is_parent_of(&a->grid, &a->cut_cells, c, direction))
            AT(a->to, c) -= a->keep * a->gain * a->courant *
                            scalar_outflow(a, c + direction_step(&a->grid, direction));
}

INLINE Real flux_speed_sum_of(const FluxArgs *a, int c) {
    Real sum = 0;
    FOR_AXES (axis, &a->grid)
        sum += real_abs(AT(a->advecting.along[axis], c)) +
               real_abs(AT(a->advecting.along[axis], c + grid_step(&a->grid, axis)));
    return sum;
}

/* Σ |speed| over the outer faces of a control volume. */
KERNEL_MAX_BY(flux_speed_sum, FluxArgs, TAGS(grid.is_2d, 2, cut_cells.present, 2)) {
    const int c = grid_index(&a->grid, at);
    Real sum = flux_speed_sum_of(a, c);
    FOR_DIRECTIONS (direction, &a->grid)
        if (a->cut_cells.present && cell_is_parent_of(&a->grid, &a->cut_cells, c, direction)) {
            const int face = c + direction % 2 * grid_step(&a->grid, direction / 2);
            sum += flux_speed_sum_of(a, c + direction_step(&a->grid, direction)) -
                   2 * real_abs(AT(a->advecting.along[direction / 2], face));
        }
    return (Wide)sum;
}
