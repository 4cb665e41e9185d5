/* Grid: the size and memory layout of a box of points. For kernels and host. */
#ifndef WISP_ENGINE_GRID_H
#define WISP_ENGINE_GRID_H

#include "engine/view.h"

typedef struct {
    int n[3];
    int row, plane; /* the strides of j and k, in elements; `plane` is 0 in 2D */
    int is_2d;      /* 1 in 2D, else 0; an int, so that it can be a kernel's tag */
} Grid;

INLINE int grid_dimensions(const Grid *g) {
    return 3 - g->is_2d;
}

/* Loops over the grid's axes, unrolled. */
#define FOR_AXES(axis, g)                \
    UNROLL                               \
    for (int axis = 0; axis < 3; axis++) \
        if (axis < grid_dimensions(g))

INLINE int grid_index(const Grid *g, Point at) {
    return at.i + at.j * g->row + at.k * g->plane;
}

/* The stride of an axis, in elements. */
INLINE int grid_step(const Grid *g, int axis) {
    return axis == 0 ? 1 : axis == 1 ? g->row : g->plane;
}

INLINE int grid_length(const Grid *g, int axis) {
    return axis == 0 ? g->n[0] : axis == 1 ? g->n[1] : g->n[2];
}

INLINE Box grid_cells(const Grid *g) {
    return box_of(g->n[0], g->n[1], g->n[2]);
}

/* A box with one point for each grid line along `axis`, including one layer of ghost cells and the
 * last faces. Its i and j index the other two axes. */
INLINE Box grid_lines(const Grid *g, int axis) {
    const Box box = {{-1, g->is_2d - 1, 0},
                     {(axis == 0 ? g->n[1] : g->n[0]) + 2,
                      g->is_2d ? 1 : (axis == 2 ? g->n[1] : g->n[2]) + 2, 1}};
    return box;
}

/* The most points that any of those boxes has. */
INLINE int grid_most_lines(const Grid *g) {
    int most = 0;
    FOR_AXES (axis, g)
        most = int_max(most, (int)box_points(grid_lines(g, axis)));
    return most;
}

/* The LAUNCH_HEAVY cost of touching both ends of a line. Along i, each end is in a cache line of
 * its own. */
INLINE int grid_line_work(int axis) {
    return axis == 0 ? 16 : 2;
}

/* The first cell of a line from grid_lines. */
INLINE Point line_start(Point line, int axis) {
    return axis == 0   ? point_of(0, line.i, line.j)
           : axis == 1 ? point_of(line.i, 0, line.j)
                       : point_of(line.i, line.j, 0);
}

/* The line of grid_lines that passes through a point. */
INLINE Point line_through(Point at, int axis) {
    return point_of(axis == 0 ? at.j : at.i, axis == 2 ? at.j : at.k, 0);
}

/* A plain vector of n elements. */
INLINE Grid grid_line(int n) {
    const Grid g = {{n, 1, 1}, 0, 0, 1};
    return g;
}

#endif
