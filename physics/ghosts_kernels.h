#include "engine/kernel.h"
#include "physics/staggered.h"

/* What a side does to a field. */
enum {
    GHOST_MIRROR, /* the ghost copies the last value */
    GHOST_OPEN,   /* the same where fluid leaves; where it enters, the value outside */
    GHOST_WALL    /* the side's own face is zero, and so is the ghost */
};

typedef struct {
    Grid grid;
    View field;
    int location;
    Real outside;
    View normal; /* the velocity along the axis */
    int axis;
    int rule[2];
} GhostArgs;

/* Reads no ghost, so the order in which fields are filled does not matter. */
INLINE Real ghost_normal(const GhostArgs *a, Point at, int end) {
    const int *n = a->grid.n;
    const Point cell =
        point_of(int_min(int_max(at.i, 0), n[0] - 1), int_min(int_max(at.j, 0), n[1] - 1),
                 int_min(int_max(at.k, 0), n[2] - 1));
    return AT(a->normal, grid_index(&a->grid, point_moved(cell, a->axis, end * n[a->axis])));
}

INLINE int ghost_enters(const GhostArgs *a, Point line, int end) {
    const Real flow =
        ghost_normal(a, line, end) + ghost_normal(a, point_moved(line, a->location, -1), end);
    return end ? flow < 0 : flow > 0;
}

INLINE void ghost_side(const GhostArgs *a, Point line, int end) {
    const int step = grid_step(&a->grid, a->axis);
    const int length = a->grid.n[a->axis] + (a->location == a->axis);
    const int last = grid_index(&a->grid, line) + end * (length - 1) * step;
    const int ghost = end ? last + step : last - step;
    if (a->rule[end] == GHOST_MIRROR) {
        AT(a->field, ghost) = AT(a->field, last);
    } else if (a->rule[end] == GHOST_OPEN) {
        AT(a->field, ghost) = ghost_enters(a, line, end) ? a->outside : AT(a->field, last);
    } else {
        AT(a->field, last) = 0;
        AT(a->field, ghost) = 0;
    }
}

/* A point is a line of cells along the axis; i and j count along the other two axes. */
KERNEL_BY(ghosts_across, GhostArgs, TAG(axis, 3)) {
    const Point line = point_of(a->axis == 0 ? 0 : at.i,
                                a->axis == 0   ? at.i
                                : a->axis == 1 ? 0
                                               : at.j,
                                a->axis == 2 ? 0 : at.j);
    ghost_side(a, line, 0);
    ghost_side(a, line, 1);
}
