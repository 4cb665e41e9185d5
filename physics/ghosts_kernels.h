#include "engine/grid.h"
#include "engine/kernel.h"

/* What a side does to a field. */
enum {
    GHOST_MIRROR,      /* the ghost copies the cell inside */
    GHOST_CLEAN_INLET, /* the same where fluid leaves, and zero where it enters */
    GHOST_WALL,        /* the side's own face is zero */
    GHOST_FREE         /* the side's own face is solved for */
};

typedef struct {
    Grid grid;
    View field;
    View normal; /* the velocity along the axis */
    int axis;
    int rule[2];
} GhostArgs;

INLINE void ghost_side(const GhostArgs *a, int line, int end) {
    const int step = grid_step(&a->grid, a->axis), outward = end ? 1 : -1;
    const int face = line + end * a->grid.n[a->axis] * step, inside = face - end * step;
    if (a->rule[end] == GHOST_WALL) {
        AT(a->field, face) = 0;
    } else if (a->rule[end] != GHOST_FREE) {
        const int enters =
            a->rule[end] == GHOST_CLEAN_INLET && (Real)outward * AT(a->normal, face) < 0;
        AT(a->field, inside + outward * step) = enters ? 0 : AT(a->field, inside);
    }
}

/* A point is a line of cells along the axis; i and j count along the other two axes. */
KERNEL_BY(ghosts_across, GhostArgs, TAG(axis, 3)) {
    const int line = at.i * grid_step(&a->grid, a->axis == 0 ? 1 : 0) +
                     at.j * grid_step(&a->grid, a->axis == 2 ? 1 : 2);
    ghost_side(a, line, 0);
    ghost_side(a, line, 1);
}
