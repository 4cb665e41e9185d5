#include "engine/kernel.h"
#include "physics/obstacles/cut_cells.h"

typedef struct {
    Grid grid;
    CutCells cut_cells;
    int location;
    Velocity u;
    Real courant;
    View from, base, to;
} ClippingArgs;

/* A position on a backtrace: a cell that the fluid can reach, and the offset from its centre. */
typedef struct {
    Point cell;
    Vec3 offset;
    int was_stopped;
} Walk;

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
        const int is_open =
            is_passable(a, grid_stored_index(&a->grid, w.cell), 2 * axis + (way > 0));
        const int goes_on = is_open && ((next >= 0 && next < n) || (a->grid.periodic >> axis & 1));
        const Real rest =
            goes_on ? way - sign : sign * (is_open ? real_min(sign * way, 1) : (Real)0.5);
        if (goes_on)
            w.cell = point_moved(w.cell, axis, (next + n) % n - point_along(w.cell, axis));
        w.offset = vec3_with(w.offset, axis, rest);
        left = vec3_with(left, axis, goes_on ? rest : 0);
        w.was_stopped |= !is_open;
    }
    return w;
}

/* The index offset of a corner of the interpolation stencil. Along each axis whose bit is set in
 * `corner`, it is the next point in the direction of the offset. */
INLINE int corner_offset(const ClippingArgs *a, Walk w, int corner) {
    int offset = 0;
    FOR_AXES (axis, &a->grid)
        if (corner >> axis & 1)
            offset += direction_step(
                &a->grid, 2 * axis + (axis == a->location || vec3_along(w.offset, axis) > 0));
    return offset;
}

/* A bit for each corner to which every path is open. Along its own axis, a velocity component's two
 * points are the faces of one cell, so no wall lies between them. */
INLINE int visible_corners(const ClippingArgs *a, Walk w) {
    const int c = grid_stored_index(&a->grid, w.cell), own = 1 << a->location;
    int seen = 1;
    for (int corner = 1; corner < 1 << grid_dimensions(&a->grid); corner++) {
        int is_seen = 1;
        FOR_AXES (axis, &a->grid) {
            const int before = corner & ~(1 << axis),
                      direction = 2 * axis + (vec3_along(w.offset, axis) > 0);
            if (before != corner)
                is_seen = is_seen && (seen >> before & 1) &&
                          (axis == a->location ||
                           is_passable(a, c + corner_offset(a, w, before & ~own), direction));
        }
        seen |= is_seen << corner;
    }
    return seen;
}

typedef struct {
    Real value, low, high;
} VisibleSample;

/* The weighted mean of those corners, and their range. It sums differences from the first, so that
 * a uniform field stays exact. */
INLINE VisibleSample sample_visible(const ClippingArgs *a, Walk w, int seen) {
    const int c = grid_stored_index(&a->grid, w.cell);
    const Real first = AT(a->from, c);
    Real sum = 0, total = 0, low = first, high = first;
    for (int corner = 0; corner < 8; corner++) {
        if (!(seen >> corner & 1))
            continue;
        Real weight = 1;
        FOR_AXES (axis, &a->grid) {
            const Real way = vec3_along(w.offset, axis);
            const Real share =
                axis == a->location ? real_clamp(way + (Real)0.5, 0, 1) : real_abs(way);
            weight *= corner >> axis & 1 ? share : 1 - share;
        }
        const Real value = AT(a->from, c + corner_offset(a, w, corner));
        sum += weight * (value - first);
        total += weight;
        low = real_min(low, value);
        high = real_max(high, value);
    }
    const VisibleSample s = {total > 0 ? first + sum / total : first, low, high};
    return s;
}

/* Whether no obstacle is within `reach`. The distances do not count any across a periodic side. */
INLINE int is_clear(const ClippingArgs *a, Point cell, Real reach) {
    int clear = AT(a->cut_cells.distance, grid_index(&a->grid, cell)) > reach;
    FOR_AXES (axis, &a->grid)
        if (a->grid.periodic >> axis & 1)
            clear &= (Real)int_min(point_along(cell, axis),
                                   a->grid.n[axis] - 1 - point_along(cell, axis)) > reach;
    return clear;
}

/* The cell in which a backtrace starts: the one above the face, unless that is solid. */
INLINE Point start_cell_of(const ClippingArgs *a, Point at) {
    if (point_along(at, a->location) == 0)
        return at;
    const Point below = point_moved(at, a->location, -1);
    const int is_last = point_along(at, a->location) == grid_length(&a->grid, a->location);
    return is_last || !cell_is_fluid(&a->cut_cells, grid_index(&a->grid, at)) ? below : at;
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
    Point cell = start_cell_of(a, at);
    if (AT(a->cut_cells.distance, grid_index(g, cell)) < -1)
        return;
    const Vec3 shift = backtrace_displacement(a, c);
    if (is_clear(a, cell, vec3_length(shift) + (Real)2.75))
        return;
    const int parent = cell_parent(&a->cut_cells, grid_index(g, cell));
    if (parent != NO_PARENT)
        cell = direction_moved(cell, parent);
    const Vec3 back = vec3_minus(position_of(g, a->location, at), position_of(g, AT_CENTERS, cell));
    const Walk start = {cell, vec3_plus(back, shift), 0}, end = walk_cells(a, start);
    const int seen = visible_corners(a, end);
    const VisibleSample s = sample_visible(a, end, seen);
    /* The correction of a straight trace may have read beyond a wall, so it is limited too. */
    const int was_straight = !end.was_stopped && seen == (g->is_2d ? 0xf : 0xff);
    const Real rest = AT(a->base, c) - AT(a->from, c);
    AT(a->to, c) = real_min(rest + s.high,
                            real_max(rest + s.low, was_straight ? AT(a->to, c) : rest + s.value));
}
