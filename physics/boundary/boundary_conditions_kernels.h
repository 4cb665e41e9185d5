#include "engine/kernel.h"
#include "engine/wrap.h"
#include "physics/boundary/ghost_side.h"
#include "physics/staggered.h"

/* One field's conditions at both ends of one axis. */
typedef struct {
    View normal_velocity; /* the component along the axis */
    GhostSide sides[2];
} GhostAxis;

typedef struct {
    View values;
    int location;
    Real ambient_gain; /* what enters an open side may follow the value inside by this much */
    GhostAxis axes[3];
} GhostField;

/* It reads no ghost, so the order in which fields are filled does not matter. */
INLINE Real ghost_normal_velocity(const Grid *g, const GhostField *f, int axis, Point at, int end) {
    const Point cell =
        point_of(int_min(int_max(at.i, 0), g->n[0] - 1), int_min(int_max(at.j, 0), g->n[1] - 1),
                 int_min(int_max(at.k, 0), g->n[2] - 1));
    return AT(f->axes[axis].normal_velocity,
              grid_index(g, point_moved(cell, axis, end * grid_length(g, axis))));
}

INLINE int ghost_is_inflow(const Grid *g, const GhostField *f, int axis, Point start, int end) {
    const Real flow = ghost_normal_velocity(g, f, axis, start, end) +
                      ghost_normal_velocity(g, f, axis, point_moved(start, f->location, -1), end);
    return end ? flow < 0 : flow > 0;
}

INLINE int ghost_last_index(const Grid *g, const GhostField *f, int axis, int end) {
    return end * (grid_length(g, axis) + (f->location == axis) - 1);
}

/* The ghost at one end of a line of grid_lines, whose last value is given. `is_uniform` promises
 * that the side is not open and does not vary. */
INLINE Real ghost_value(const Grid *g, const GhostField *f, const GhostSide *side, int axis,
                        Point line, int end, Real last, int is_uniform) {
    if (is_uniform)
        return side->inner_weight * last + (1 - side->inner_weight) * side->uniform;
    const Real given = side_value(g, side, axis, line), stored = side_weight(g, side, axis, line);
    const Real weight = real_min(stored, 1), ghost = weight * last + (1 - weight) * given;
    const int is_open = side->varies & WEIGHTS_VARY ? stored > 1 : side->rule == GHOST_OPEN;
    if (is_open && ghost_is_inflow(g, f, axis, line_start(line, axis), end))
        return real_clamp(ghost, given + real_min(f->ambient_gain, 0),
                          given + real_max(f->ambient_gain, 0));
    return ghost;
}

typedef struct {
    Grid grid;
    GhostField field;
    int axis, is_uniform;
    int ends[2]; /* of the two sides: 0 and 1, or one twice if this rank has only that */
} GhostArgs;

INLINE void ghost_fill_end(const GhostArgs *a, Point line, int which) {
    const GhostField *f = &a->field;
    const GhostSide *side = &f->axes[a->axis].sides[which];
    const int end = a->ends[which];
    const int step = grid_step(&a->grid, a->axis), out = end ? step : -step;
    const int last = grid_index(&a->grid, line_start(line, a->axis)) +
                     ghost_last_index(&a->grid, f, a->axis, end) * step;
    const Real ghost =
        ghost_value(&a->grid, f, side, a->axis, line, end, AT(f->values, last), a->is_uniform);
    AT(f->values, last + out) = ghost;
    AT(f->values, last + side->second_layer * out) = ghost;
}

/* Fills both ends of one line along the axis. */
KERNEL_BY(ghosts_across, GhostArgs, TAGS(axis, 3, is_uniform, 2)) {
    ghost_fill_end(a, at, 0);
    ghost_fill_end(a, at, 1);
}

/* The rest of this file gives what those passes would, axis after axis, in one launch. */

enum { NO_END = -1 };

/* The end of an axis whose pass writes the points with this index. */
INLINE int ghost_end_at(const Grid *g, const GhostField *f, int axis, int index) {
    const int end = index > 0;
    const GhostSide *side = &f->axes[axis].sides[end];
    const int out = end ? index - ghost_last_index(g, f, axis, 1) : -index;
    const int is_written =
        side->rule == GHOST_PERIODIC
            ? index < 0 || index >= grid_length(g, axis)
            : side->rule != GHOST_KEPT && (out == 1 || out == side->second_layer);
    return is_written ? end : NO_END;
}

/* Follows a point back, through the passes that write it, to a value that none writes. Then it
 * applies their rules in order. */
INLINE Real ghost_after_passes(const Grid *g, const GhostField *f, Point at) {
    Point lines[3];
    int ends[3], is_on_face = 0;
    UNROLL
    for (int axis = 0; axis < 3; axis++) {
        const int index = point_along(at, axis);
        if (f->axes[axis].sides[0].rule == GHOST_PERIODIC)
            at = point_moved(at, axis, wrap_index(index, grid_length(g, axis)) - index);
    }
    UNROLL
    for (int axis = 2; axis >= 0; axis--) {
        const int index = point_along(at, axis), end = ghost_end_at(g, f, axis, index);
        lines[axis] = line_through(at, axis);
        ends[axis] = end;
        if (end == NO_END)
            continue;
        is_on_face |= f->axes[axis].sides[end].rule == GHOST_ON_FACE;
        at = point_moved(at, axis, ghost_last_index(g, f, axis, end) - index);
    }
    Real value = is_on_face ? 0 : AT(f->values, grid_index(g, at));
    UNROLL
    for (int axis = 0; axis < 3; axis++)
        if (ends[axis] != NO_END)
            value = ghost_value(g, f, &f->axes[axis].sides[ends[axis]], axis, lines[axis],
                                ends[axis], value, 0);
    return value;
}

typedef struct {
    Grid grid;
    GhostField fields[3];
} AllGhostsArgs;

/* A point is a line of wrap_box, and its k is the field. An edge or a corner belongs to the last of
 * its axes. */
KERNEL_BRANCHING(ghosts_at_once, AllGhostsArgs, NO_TAG) {
    const Grid *g = &a->grid;
    const GhostField *f = &a->fields[at.k];
    const int axis = at.j;
    const Point line = box_point(grid_lines(g, axis), at.i), start = line_start(line, axis);
    if (line.k > 0 || (axis < 1 && ghost_end_at(g, f, 1, start.j) != NO_END) ||
        (axis < 2 && ghost_end_at(g, f, 2, start.k) != NO_END))
        return;
    for (int layer = -2; layer <= 2; layer++) { /* from −2 to 0, then n and n + 1 */
        const int index = layer <= 0 ? layer : grid_length(g, axis) + layer - 1;
        const Point ghost = point_moved(start, axis, index);
        if (ghost_end_at(g, f, axis, index) != NO_END)
            AT(f->values, grid_index(g, ghost)) = ghost_after_passes(g, f, ghost);
    }
}
