/* The periodic ghost cells of all axes, filled with no order between them. For kernels and host. */
#ifndef WISP_ENGINE_WRAP_H
#define WISP_ENGINE_WRAP_H

#include "engine/grid.h"

typedef struct {
    Grid grid;
    View field;
    int periodic; /* a bit for each axis */
} Wrap;

/* The cell whose value an index from −2 to n + 1 repeats. */
INLINE int wrap_index(int index, int n) {
    return n == 1 ? 0 : index < 0 ? index + n : index >= n ? index - n : index;
}

/* Those four indices, for layers from 0 to 3. */
INLINE int wrap_ghost(int layer, int n) {
    return layer < 2 ? layer - 2 : n + layer - 2;
}

INLINE Point wrap_point(const Wrap *w, Point at) {
    return point_of(w->periodic & 1 ? wrap_index(at.i, w->grid.n[0]) : at.i,
                    w->periodic & 2 ? wrap_index(at.j, w->grid.n[1]) : at.j,
                    w->periodic & 4 ? wrap_index(at.k, w->grid.n[2]) : at.k);
}

/* This rank's points that have images: on the other axes also the ghosts that grid_lines has. */
INLINE Box wrap_rows(const Wrap *w) {
    Box box = grid_cells(&w->grid);
    FOR_AXES (axis, &w->grid)
        if (!(w->periodic >> axis & 1)) {
            box.low[axis] -= 1;
            box.high[axis] += 2;
        }
    return grid_own(&w->grid, box);
}

/* A point for each line: its number, and its axis. */
INLINE Box wrap_box(const Grid *g) {
    return box_of(grid_most_lines(g), grid_dimensions(g), 1);
}

/* Fills both ends of a line. An edge or a corner belongs to the last of its axes. */
INLINE void wrap_line(const Wrap *w, int axis, int number) {
    const Grid *g = &w->grid;
    const Point line = box_point(grid_lines(g, axis), number), start = line_start(line, axis);
    const Point inside = wrap_point(w, start);
    if (line.k > 0 || !(w->periodic >> axis & 1) || (axis < 1 && inside.j != start.j) ||
        (axis < 2 && inside.k != start.k))
        return;
    UNROLL
    for (int layer = 0; layer < 4; layer++) {
        const Point ghost = point_moved(start, axis, wrap_ghost(layer, grid_length(g, axis)));
        AT(w->field, grid_index(g, ghost)) = AT(w->field, grid_index(g, wrap_point(w, ghost)));
    }
}

#endif
