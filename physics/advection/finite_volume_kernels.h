#include "engine/kernel.h"
#include "physics/obstacles/cut_cells.h"

typedef struct {
    Grid grid;
    Solids solids;
    Velocity carrier, u, previous;
    Real lead; /* half this step over the last */
} CarrierArgs;

KERNEL_BY(flux_carrier, CarrierArgs, TAGS(grid.flat, 2, solids.present, 2)) {
    const int c = grid_index(&a->grid, at);
    FOR_AXES (axis, &a->grid) {
        const Real u = AT(a->u.along[axis], c),
                   middle = u + a->lead * (u - AT(a->previous.along[axis], c));
        AT(a->previous.along[axis], c) = u;
        AT(a->carrier.along[axis], c) = a->solids.present
                                            ? real_mix(AT(a->solids.velocity.along[axis], c),
                                                       middle, AT(a->solids.open.along[axis], c))
                                            : middle;
    }
}

/* A stage is to = state (base + gain (from − base)) + gain A + share source, where A is the change
 * that the fluxes of `from` make in a step. */
typedef struct {
    Grid grid;
    Solids solids;
    Velocity carrier;
    int axis;
    int periodic;     /* a bit for each axis */
    Real courant;     /* dt / h */
    Real is_relative; /* 1 if walls move: a cell's own value is then taken off each of its fluxes */
    Real viscous;     /* ν / h */
    Real drag;        /* the same if viscosity is one of the fluxes, or else 0 */
    View to, from, base, source;
    Real state, gain, share, keep;
} FluxArgs;

INLINE void flux_stage(const FluxArgs *a, int c, Real outflow) {
    const Real base = AT(a->base, c),
               change = a->state * (AT(a->from, c) - base) - a->courant * outflow;
    AT(a->to, c) = a->keep * (a->state * base + (a->gain * change + a->share * AT(a->source, c)));
}

/* Between points c − step and c. A central flux neither makes nor loses kinetic energy (Harlow and
 * Welch, Phys. Fluids 8, 1965), so ripples of two cells would live for ever. A third difference
 * adds what viscosity lacks to damp them within 16 cells of travel, and leaves smooth flow alone.
 */
INLINE Real momentum_through(const FluxArgs *a, int axis, int c, int has_room) {
    const int step = grid_step(&a->grid, axis), back = grid_step(&a->grid, a->axis);
    const Real speed = (AT(a->carrier.along[axis], c) + AT(a->carrier.along[axis], c - back)) / 2;
    const Real below = AT(a->from, c - step), above = AT(a->from, c);
    const Real ripple = AT(a->from, c + step) - AT(a->from, c - 2 * step) - 3 * (above - below);
    const Real damping = real_max(real_abs(speed) * (Real)(1.0 / 256) - a->viscous / 4, 0);
    return speed * (below + above) / 2 - a->drag * (above - below) +
           (has_room ? damping * ripple : 0);
}

/* Whether the four points of that flux all lie in the box. */
INLINE int momentum_has_room(const FluxArgs *a, int axis, int index) {
    return (a->periodic >> axis & 1) |
           ((index >= 2) & (index < a->grid.n[axis] - 1 + (axis == a->axis)));
}

KERNEL_BY(flux_of_momentum, FluxArgs, TAGS(grid.flat, 2, axis, 3)) {
    const int c = grid_index(&a->grid, at);
    Real outflow = REAL_NOTHING;
    FOR_AXES (axis, &a->grid) {
        const int index = point_along(at, axis);
        outflow += momentum_through(a, axis, c + grid_step(&a->grid, axis),
                                    momentum_has_room(a, axis, index + 1)) -
                   momentum_through(a, axis, c, momentum_has_room(a, axis, index));
    }
    flux_stage(a, c, outflow);
}

/* The projection weighs a cut face's energy by its opening, and the fluxes do not, so there they
 * could make some. To and from such a face they lean upwind, by what viscosity does not. */
KERNEL_BY(flux_upwind_at_cuts, FluxArgs, TAGS(grid.flat, 2, axis, 3)) {
    const int c = grid_index(&a->grid, at), back = grid_step(&a->grid, a->axis);
    const View open = a->solids.open.along[a->axis];
    Real loss = 0;
    FOR_DIRECTIONS (direction, &a->grid) {
        const View v = a->carrier.along[direction / 2];
        const int next = c + direction_step(&a->grid, direction), face = direction % 2 ? next : c;
        const Real lean = real_max(real_abs(AT(v, face) + AT(v, face - back)) / 4 - a->viscous, 0);
        loss += (real_min(AT(open, c), AT(open, next)) < 1 ? lean : 0) *
                (AT(a->from, c) - AT(a->from, next));
    }
    AT(a->to, c) -= a->gain * a->courant * loss;
}

/* The step from an upwind cell to its face, given the steps from the cell before and to the cell
 * after: of third order where that makes no new extreme. Koren, 1993. */
INLINE Real limited(Real before, Real after) {
    const Real sign = after > 0 ? 1 : -1, p = sign * before, q = sign * after;
    return sign * real_max(real_min(real_min(p, q), (p + 2 * q) * (Real)(1.0 / 6)), 0);
}

INLINE Real flux_gate(const FluxArgs *a, int axis, int face) {
    return !a->solids.present || AT(a->solids.open.along[axis], face) > 0 ? 1 : 0;
}

/* Through the lower face of cell c. No slope is taken across a closed face. */
INLINE Real flux_through(const FluxArgs *a, int axis, int c, Real own) {
    const int step = grid_step(&a->grid, axis);
    const Real speed = flux_gate(a, axis, c) * AT(a->carrier.along[axis], c);
    const Real below = AT(a->from, c - step), above = AT(a->from, c);
    const Real from_below = flux_gate(a, axis, c - step) * (below - AT(a->from, c - 2 * step));
    const Real from_above = flux_gate(a, axis, c + step) * (above - AT(a->from, c + step));
    const Real upwind = speed > 0 ? below : above, downwind = speed > 0 ? above : below;
    return speed * (upwind - own + limited(speed > 0 ? from_below : from_above, downwind - upwind));
}

INLINE Real flux_out_of(const FluxArgs *a, int c) {
    const Real own = a->solids.present ? a->is_relative * AT(a->from, c) : 0;
    Real outflow = 0;
    FOR_AXES (axis, &a->grid)
        outflow += flux_through(a, axis, c + grid_step(&a->grid, axis), own) -
                   flux_through(a, axis, c, own);
    return outflow;
}

KERNEL_BY(flux_of_scalar, FluxArgs, TAGS(grid.flat, 2, solids.present, 2)) {
    const int c = grid_index(&a->grid, at);
    flux_stage(a, c, flux_out_of(a, c));
}

/* What taking the cells' own values off their fluxes makes out of nothing. */
KERNEL_SUM(flux_made, FluxArgs) {
    const int c = grid_index(&a->grid, at);
    Wide outflow = 0;
    FOR_AXES (axis, &a->grid) {
        const int above = c + grid_step(&a->grid, axis);
        outflow += (Wide)(flux_gate(a, axis, above) * AT(a->carrier.along[axis], above)) -
                   (Wide)(flux_gate(a, axis, c) * AT(a->carrier.along[axis], c));
    }
    return wide_product(a->courant, AT(a->from, c)) * outflow;
}

/* A cell and its children are one volume, so a small cut cell needs no small step. */
KERNEL_BRANCHING(flux_of_children, FluxArgs, NO_TAG) {
    const int c = grid_index(&a->grid, at);
    if (real_abs(AT(a->solids.distance, c) - 1) > 1)
        return;
    for (int direction = 0; direction < 2 * grid_dimensions(&a->grid); direction++)
        if (solids_is_child(&a->grid, &a->solids, c, direction))
            AT(a->to, c) -= a->keep * a->gain * a->courant *
                            flux_out_of(a, c + direction_step(&a->grid, direction));
}

INLINE Real flux_traffic_of(const FluxArgs *a, int c) {
    Real sum = 0;
    FOR_AXES (axis, &a->grid)
        sum += real_abs(AT(a->carrier.along[axis], c)) +
               real_abs(AT(a->carrier.along[axis], c + grid_step(&a->grid, axis)));
    return sum;
}

/* Σ |speed| over the faces of a volume, in which the face to a child has no part. */
KERNEL_MAX_BY(flux_traffic, FluxArgs, TAGS(grid.flat, 2, solids.present, 2)) {
    const int c = grid_index(&a->grid, at);
    Real sum = flux_traffic_of(a, c);
    FOR_DIRECTIONS (direction, &a->grid)
        if (a->solids.present && solids_is_child(&a->grid, &a->solids, c, direction)) {
            const int face = c + direction % 2 * grid_step(&a->grid, direction / 2);
            sum += flux_traffic_of(a, c + direction_step(&a->grid, direction)) -
                   2 * real_abs(AT(a->carrier.along[direction / 2], face));
        }
    return (Wide)sum;
}
