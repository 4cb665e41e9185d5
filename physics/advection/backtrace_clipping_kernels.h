#include "engine/kernel.h"
#include "engine/wrap.h"
#include "physics/obstacles/cut_cells.h"

typedef struct {
    Grid grid;
    CutCells cut_cells;
    int location;
    Velocity u;
    Real courant;
    View from, base, to;
    View marks; /* 1 where a backtrace may meet an obstacle, and else 0 */
} ClippingArgs;

/* A position on a backtrace: a cell that the fluid can reach, and the offset from its centre. */
typedef struct {
    Point cell;
    Vec3 offset;
    int was_stopped;
} Walk;

INLINE int walk_index(const ClippingArgs *a, Walk w) {
    return grid_is_distributed(&a->grid) ? grid_stored_index(&a->grid, w.cell)
                                         : grid_index(&a->grid, w.cell);
}

/* A backtrace passes any open face, as the projection does, also into a solid cell. Otherwise a
 * face in a cut cell would only ever copy itself while its neighbours sampled it, and the flow
 * would gain energy without bound. */
INLINE int is_passable(const ClippingArgs *a, int c, int direction) {
    return cell_aperture(&a->grid, &a->cut_cells, c, direction) > 0;
}

/* The axis whose next face the path meets first, or −1 if the path ends in this cell. */
INLINE int walk_next_axis(Vec3 left, Vec3 whole) {
    int next = -1;
    Real most = 0;
    UNROLL
    for (int axis = 0; axis < 3; axis++) {
        const Real beyond = real_abs(vec3_along(left, axis)) - (Real)0.5,
                   all = real_abs(vec3_along(whole, axis));
        if (beyond > 0 && beyond > most * all) {
            most = beyond / all;
            next = axis;
        }
    }
    return next;
}

/* Follows the path from cell to cell. A closed face ends the motion along its axis. So does a side
 * of the box, where enough of the offset is left to reach the ghost cell. */
INLINE Walk walk_cells(const ClippingArgs *a, Walk w) {
    const Vec3 whole = w.offset;
    Vec3 left = w.offset;
    for (int axis = walk_next_axis(left, whole); axis >= 0; axis = walk_next_axis(left, whole)) {
        const Real way = vec3_along(w.offset, axis), sign = way > 0 ? 1 : -1;
        const int n = grid_length(&a->grid, axis), next = point_along(w.cell, axis) + (int)sign;
        const int is_open = is_passable(a, walk_index(a, w), 2 * axis + (way > 0));
        const int goes_on = is_open && ((next >= 0 && next < n) || (a->grid.periodic >> axis & 1));
        const Real rest =
            goes_on ? way - sign : sign * (is_open ? real_min(sign * way, 1) : (Real)0.5);
        if (goes_on)
            w.cell = point_moved(w.cell, axis, wrap_index(next, n) - point_along(w.cell, axis));
        w.offset = vec3_with(w.offset, axis, rest);
        left = vec3_with(left, axis, goes_on ? rest : 0);
        w.was_stopped |= !is_open;
    }
    return w;
}

/* One of the two axes across which a wall may hide the neighbours of a walk's end. Along its own
 * axis, a component's two points are the faces of one cell, so no wall lies between them. */
typedef struct {
    int direction, step; /* toward the end; the step is 0 if a 2D grid lacks the axis */
    Real share;          /* of the neighbour there */
} Across;

INLINE Across across_of(const ClippingArgs *a, Walk w, int axis) {
    const Real way = vec3_along(w.offset, axis);
    const int direction = 2 * axis + (way > 0);
    const Across across = {direction, direction_step(&a->grid, direction), real_abs(way)};
    return across;
}

INLINE int sees_across(const ClippingArgs *a, int c, Across across) {
    return across.step == 0 || is_passable(a, c, across.direction);
}

typedef struct {
    Real value, low, high;
    int sees_all;
} VisibleSample;

/* The weighted mean and the range of the points around a walk's end to which every path is open. It
 * sums differences from the first, so that a uniform field stays exact. */
INLINE VisibleSample sample_visible(const ClippingArgs *a, Walk w) {
    const int c = walk_index(a, w), up = grid_step(&a->grid, a->location);
    const Across p = across_of(a, w, a->location == 0 ? 1 : 0),
                 q = across_of(a, w, a->location == 2 ? 1 : 2);
    const int sees_p = sees_across(a, c, p), sees_q = sees_across(a, c, q);
    const int sees_both =
        sees_p && sees_q && sees_across(a, c + p.step, q) && sees_across(a, c + q.step, p);
    const Real first = AT(a->from, c),
               along = real_clamp(vec3_along(w.offset, a->location) + (Real)0.5, 0, 1);
    Real sum = 0, total = 0, low = first, high = first;
    UNROLL
    for (int corner = 0; corner < 4; corner++) {
        const int is_seen = corner == 3 ? sees_both : corner == 2 ? sees_q : corner == 0 || sees_p;
        const int cell = c + is_seen * ((corner & 1) * p.step + (corner >> 1) * q.step);
        const Real weight = (Real)is_seen * (corner & 1 ? p.share : 1 - p.share) *
                            (corner & 2 ? q.share : 1 - q.share);
        const Real below = AT(a->from, cell), above = AT(a->from, cell + up);
        sum += weight * real_mix(below - first, above - first, along);
        total += weight;
        low = real_min(low, real_min(below, above));
        high = real_max(high, real_max(below, above));
    }
    const VisibleSample s = {total > 0 ? first + sum / total : first, low, high, sees_both};
    return s;
}

/* A backtrace starts in the cell above its face, unless that is solid. */
INLINE int starts_below(const ClippingArgs *a, Point at) {
    const int index = point_along(at, a->location);
    const int is_last = index == grid_length(&a->grid, a->location);
    return (index > 0) & (is_last | !cell_is_fluid(&a->cut_cells, grid_index(&a->grid, at)));
}

/* The distances do not count any obstacle across a periodic side. */
KERNEL_BY(backtrace_mark, ClippingArgs, TAGS(grid.is_2d, 2, location, 3)) {
    const Grid *g = &a->grid;
    const int c = grid_index(g, at), is_below = starts_below(a, at);
    const Real below = AT(a->cut_cells.distance, c - grid_step(g, a->location)),
               above = AT(a->cut_cells.distance, c), distance = is_below ? below : above;
    Real clearance = distance;
    FOR_AXES (axis, g) {
        const int index = point_along(at, axis) - (axis == a->location) * is_below;
        const int margin = (~g->periodic >> axis & 1) * (MAX_WALL_DISTANCE + 1);
        clearance = real_min(clearance, (Real)(int_min(index, g->n[axis] - 1 - index) + margin));
    }
    const Real reach = a->courant * vec3_length(velocity_at(g, &a->u, a->location, c)) + (Real)2.75;
    AT(a->marks, c) = (Real)((distance >= -1) & !(clearance > reach));
}

/* −u dt in cells, less any whole turns around a periodic box. */
INLINE Vec3 backtrace_displacement(const ClippingArgs *a, int c) {
    Vec3 shift = vec3_scaled(velocity_at(&a->grid, &a->u, a->location, c), -a->courant);
    FOR_AXES (axis, &a->grid) {
        const Real most = (Real)(a->grid.n[axis] + 1), n = most - 1,
                   along = vec3_along(shift, axis);
        const Real turns = a->grid.periodic >> axis & 1 ? real_floor(along / n + (Real)0.5) : 0;
        shift = vec3_with(shift, axis, real_clamp(along - turns * n, -most, most));
    }
    return shift;
}

KERNEL_BRANCHING(backtrace_clipped, ClippingArgs, TAG(location, 3)) {
    const Grid *g = &a->grid;
    const int c = grid_index(g, at);
    if (AT(a->marks, c) == 0)
        return;
    Point cell = point_moved(at, a->location, -starts_below(a, at));
    const Vec3 shift = backtrace_displacement(a, c);
    const int parent = cell_parent(&a->cut_cells, grid_index(g, cell));
    if (parent != NO_PARENT)
        cell = direction_moved(cell, parent);
    const Vec3 back = vec3_minus(position_of(g, a->location, at), position_of(g, AT_CENTERS, cell));
    const Walk start = {cell, vec3_plus(back, shift), 0}, end = walk_cells(a, start);
    const VisibleSample s = sample_visible(a, end);
    /* The correction of a straight trace may have read beyond a wall, so it is limited too. */
    const int was_straight = !end.was_stopped && s.sees_all;
    const Real rest = AT(a->base, c) - AT(a->from, c);
    AT(a->to, c) = real_min(rest + s.high,
                            real_max(rest + s.low, was_straight ? AT(a->to, c) : rest + s.value));
}
