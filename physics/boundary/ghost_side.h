/* One field's condition on one side, for each line of the grid that ends there. For kernels and
 * host. */
#ifndef WISP_PHYSICS_BOUNDARY_GHOST_SIDE_H
#define WISP_PHYSICS_BOUNDARY_GHOST_SIDE_H

#include "engine/grid.h"

/* How a ghost cell follows from the last value inside and from the side's own value. */
enum {
    GHOST_ZERO_GRADIENT, /* it copies the last value */
    GHOST_OPEN,          /* the same where fluid leaves; the side's value where it enters */
    GHOST_VALUE,         /* it is the side's value */
    GHOST_DIRICHLET,     /* the mean of it and the last value is the side's value */
    GHOST_ON_FACE,       /* it and the face on the side are both the side's value */
    GHOST_PERIODIC,      /* it copies the far end */
    GHOST_KEPT           /* it is not filled */
};

enum { VALUES_VARY = 1, WEIGHTS_VARY = 2 };

enum { OPEN_WEIGHT = 2 }; /* in place of a line's inner weight, for GHOST_OPEN */

typedef struct {
    int rule;
    int varies;  /* which of the two below `values` has for each line instead */
    View values; /* all the values, and then any weights */
    Real uniform;
    Real inner_weight; /* w, where ghost = w · the last value + (1 − w) · the side's value */
    int second_layer;  /* the ghost is also written this far out: 0 is the last point itself */
} GhostSide;

INLINE Real rule_inner_weight(int rule) {
    return rule == GHOST_DIRICHLET ? -1 : (Real)(rule < GHOST_VALUE);
}

INLINE int side_line_index(const Grid *g, int axis, Point line) {
    const Box lines = grid_lines(g, axis);
    return line.i - lines.low[0] + (line.j - lines.low[1]) * box_length(lines, 0);
}

/* These two are of a line of grid_lines. */
INLINE Real side_value(const Grid *g, const GhostSide *side, int axis, Point line) {
    return side->varies & VALUES_VARY ? AT(side->values, side_line_index(g, axis, line))
                                      : side->uniform;
}

INLINE Real side_weight(const Grid *g, const GhostSide *side, int axis, Point line) {
    return side->varies & WEIGHTS_VARY ? AT(side->values, (int)box_points(grid_lines(g, axis)) +
                                                              side_line_index(g, axis, line))
                                       : side->inner_weight;
}

#endif
