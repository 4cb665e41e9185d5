#include "engine/kernel.h"
#include "physics/staggered.h"

/* How a ghost cell follows from the last value inside and from the side's own value. */
enum {
    GHOST_ZERO_GRADIENT, /* it copies the last value */
    GHOST_OPEN,          /* the same where fluid leaves; the side's value where it enters */
    GHOST_VALUE,         /* it is the side's value */
    GHOST_DIRICHLET,     /* the mean of it and the last value is the side's value */
    GHOST_ON_FACE        /* it and the face on the side are both the side's value */
};

typedef struct {
    int rule;
    int varies; /* whether `values` has one for each line, in place of `uniform` */
    Real uniform;
    View values;
    Real inner_weight; /* w, where ghost = w · the last value + (1 − w) · the side's value */
    int second_layer;  /* the ghost is also written this far out: 0 is the last point itself */
} GhostSide;

typedef struct {
    Grid grid;
    View field;
    int location;
    View normal_velocity; /* the component along the axis */
    int axis;
    Real ambient_gain; /* what enters an open side may follow the value inside by this much */
    int is_uniform;    /* whether neither side is open or varies */
    GhostSide sides[2];
} GhostArgs;

/* It reads no ghost, so the order in which fields are filled does not matter. */
INLINE Real ghost_normal_velocity(const GhostArgs *a, Point at, int end) {
    const int *n = a->grid.n;
    const Point cell =
        point_of(int_min(int_max(at.i, 0), n[0] - 1), int_min(int_max(at.j, 0), n[1] - 1),
                 int_min(int_max(at.k, 0), n[2] - 1));
    return AT(a->normal_velocity,
              grid_index(&a->grid, point_moved(cell, a->axis, end * n[a->axis])));
}

INLINE int ghost_is_inflow(const GhostArgs *a, Point line, int end) {
    const Real flow = ghost_normal_velocity(a, line, end) +
                      ghost_normal_velocity(a, point_moved(line, a->location, -1), end);
    return end ? flow < 0 : flow > 0;
}

INLINE Real ghost_side_value(const GhostArgs *a, Point at, int end) {
    if (a->is_uniform || !a->sides[end].varies)
        return a->sides[end].uniform;
    const Box lines = grid_lines(&a->grid, a->axis);
    return AT(a->sides[end].values,
              at.i - lines.low[0] + (at.j - lines.low[1]) * box_length(lines, 0));
}

INLINE void ghost_fill_end(const GhostArgs *a, Point at, int end) {
    const Point line = line_start(at, a->axis);
    const int step = grid_step(&a->grid, a->axis), out = end ? step : -step;
    const int length = a->grid.n[a->axis] + (a->location == a->axis);
    const int last = grid_index(&a->grid, line) + end * (length - 1) * step;
    const GhostSide *side = &a->sides[end];
    const Real given = ghost_side_value(a, at, end);
    Real ghost = side->inner_weight * AT(a->field, last) + (1 - side->inner_weight) * given;
    if (!a->is_uniform && side->rule == GHOST_OPEN && ghost_is_inflow(a, line, end))
        ghost = real_clamp(ghost, given + real_min(a->ambient_gain, 0),
                           given + real_max(a->ambient_gain, 0));
    AT(a->field, last + out) = ghost;
    AT(a->field, last + side->second_layer * out) = ghost;
}

/* Fills both ends of one line along the axis. */
KERNEL_BY(ghosts_across, GhostArgs, TAGS(axis, 3, is_uniform, 2)) {
    ghost_fill_end(a, at, 0);
    ghost_fill_end(a, at, 1);
}
