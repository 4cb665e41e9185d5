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
    Real keep;  /* the ghost is keep · the last value + (1 − keep) · the side's */
    int second; /* the other layer that takes it: 0 for the side's own face, or 1 or 2 past it */
} GhostSide;

typedef struct {
    Grid grid;
    View field;
    int location;
    View normal; /* the velocity along the axis */
    int axis;
    Real leeway;  /* by which what enters may follow the value inside */
    int is_plain; /* whether no side is open or varies */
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
    if (a->is_plain || !a->sides[end].varies)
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
    const GhostSide *side = &a->sides[end];
    const Real given = ghost_given(a, at, end);
    Real ghost = side->keep * AT(a->field, last) + (1 - side->keep) * given;
    if (!a->is_plain && side->rule == GHOST_OPEN && ghost_enters(a, line, end))
        ghost = real_clamp(ghost, given + real_min(a->leeway, 0), given + real_max(a->leeway, 0));
    AT(a->field, last + out) = ghost;
    AT(a->field, last + side->second * out) = ghost;
}

KERNEL_BY(ghosts_across, GhostArgs, TAGS(axis, 3, is_plain, 2)) {
    ghost_side(a, at, 0);
    ghost_side(a, at, 1);
}
