#include "engine/kernel.h"
#include "physics/staggered.h"

/* What a side does to a field. */
enum {
    GHOST_MIRROR,  /* the ghost copies the last value */
    GHOST_OPEN,    /* the same where fluid leaves; where it enters, the side's value */
    GHOST_VALUE,   /* the ghost is the side's value */
    GHOST_HALFWAY, /* the mean of the ghost and the last value is */
    GHOST_FACE     /* the side's own face is, and the ghost too */
};

typedef struct {
    int rule;
    int varies; /* then there is a value for each line */
    Real uniform;
    View values;
} GhostSide;

typedef struct {
    Grid grid;
    View field;
    int location;
    View normal; /* the velocity along the axis */
    int axis;
    Real leeway; /* by which what enters may follow the value inside */
    int is_deep; /* whether to fill a second layer */
    GhostSide sides[2];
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

INLINE Real ghost_given(const GhostArgs *a, Point at, int end) {
    if (!a->sides[end].varies)
        return a->sides[end].uniform;
    const Box lines = grid_lines(&a->grid, a->axis);
    return AT(a->sides[end].values,
              at.i - lines.low[0] + (at.j - lines.low[1]) * box_length(lines, 0));
}

INLINE void ghost_side(const GhostArgs *a, Point at, int end) {
    const Point line = line_start(at, a->axis);
    const int step = grid_step(&a->grid, a->axis), out = end ? step : -step;
    const int length = a->grid.n[a->axis] + (a->location == a->axis);
    const int last = grid_index(&a->grid, line) + end * (length - 1) * step;
    const int rule = a->sides[end].rule;
    const Real given = ghost_given(a, at, end);
    Real ghost = AT(a->field, last);
    if (rule == GHOST_OPEN && ghost_enters(a, line, end))
        ghost = real_clamp(ghost, given + real_min(a->leeway, 0), given + real_max(a->leeway, 0));
    else if (rule == GHOST_HALFWAY)
        ghost = 2 * given - ghost;
    else if (rule == GHOST_VALUE || rule == GHOST_FACE)
        ghost = given;
    if (rule == GHOST_FACE)
        AT(a->field, last) = given;
    AT(a->field, last + out) = ghost;
    if (a->is_deep)
        AT(a->field, last + 2 * out) = ghost;
}

KERNEL_BY(ghosts_across, GhostArgs, TAG(axis, 3)) {
    ghost_side(a, at, 0);
    ghost_side(a, at, 1);
}
