/* Grid: the size and memory layout of a box of points. For kernels and host. */
#ifndef WISP_ENGINE_GRID_H
#define WISP_ENGINE_GRID_H

#include "engine/view.h"

/* A grid may be distributed: each rank then owns one block of it, and stores that with a halo of
 * its neighbours' points. Points and `n` are those of the whole grid on every rank, so a kernel is
 * the same either way. A grid that is not distributed has zeros from `before` to `halo`. */
typedef struct {
    int n[3];
    int row, plane; /* the strides of j and k, in elements; `plane` is 0 in 2D */
    int is_2d;      /* 1 in 2D, else 0; an int, so that it can be a kernel's tag */

    int before[3], after[3]; /* the cells on either side of this rank's block */
    short parts[3];          /* the blocks along each axis */
    short halo;              /* its layers, on each axis that has several blocks */
    int periodic;            /* a bit for each axis */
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
    return (at.i - g->before[0]) + (at.j - g->before[1]) * g->row +
           (at.k - g->before[2]) * g->plane;
}

/* The stride of an axis, in elements. */
INLINE int grid_step(const Grid *g, int axis) {
    /* A branch on an axis that is not a tag would keep a loop from running in vectors. */
    return (axis == 0) + (axis == 1) * g->row + (axis == 2) * g->plane;
}

INLINE int grid_length(const Grid *g, int axis) {
    return axis == 0 ? g->n[0] : axis == 1 ? g->n[1] : g->n[2];
}

INLINE Box grid_cells(const Grid *g) {
    return box_of(g->n[0], g->n[1], g->n[2]);
}

INLINE int grid_is_distributed(const Grid *g) {
    return g->parts[0] > 0;
}

INLINE int grid_is_split(const Grid *g, int axis) {
    return (axis == 0 ? g->parts[0] : axis == 1 ? g->parts[1] : g->parts[2]) > 1;
}

/* This rank's cells. */
INLINE Box grid_block(const Grid *g) {
    const Box box = {{g->before[0], g->before[1], g->before[2]},
                     {g->n[0] - g->after[0], g->n[1] - g->after[1], g->n[2] - g->after[2]}};
    return box;
}

/* The points of a box that are within `layers` of this rank's block. All points beyond a side of
 * the grid belong to the blocks on that side. */
INLINE Box grid_near(const Grid *g, Box box, int layers) {
    const Box block = grid_block(g);
    UNROLL
    for (int axis = 0; axis < 3; axis++) {
        if (g->before[axis] > 0)
            box.low[axis] = int_max(box.low[axis], block.low[axis] - layers);
        if (g->after[axis] > 0)
            box.high[axis] = int_min(box.high[axis], block.high[axis] + layers);
        if (g->before[axis] > 0 && block.low[axis] == block.high[axis])
            box.high[axis] = box.low[axis];
    }
    return box;
}

/* Those that this rank owns. */
INLINE Box grid_own(const Grid *g, Box box) {
    return grid_near(g, box, 0);
}

/* Where the period that is centred on this rank's block starts. */
INLINE int grid_period_start(const Grid *g, int axis) {
    return (axis == 0   ? g->before[0] - g->after[0]
            : axis == 1 ? g->before[1] - g->after[1]
                        : g->before[2] - g->after[2]) /
           2;
}

/* The periodic image of an index that lies in that period, or one period beside it. Unless the axis
 * is split, the result is from 0 to n − 1. */
INLINE int grid_image(const Grid *g, int axis, int index) {
    const int start = grid_period_start(g, axis), n = grid_length(g, axis);
    return index < start ? index + n : index >= start + n ? index - n : index;
}

/* The range of indices at which a stencil from −1 to +2 stays in storage, on a split axis. */
INLINE int grid_least_stored(const Grid *g, int axis) {
    return (axis == 0 ? g->before[0] : axis == 1 ? g->before[1] : g->before[2]) - g->halo + 1;
}
INLINE int grid_most_stored(const Grid *g, int axis) {
    return grid_length(g, axis) -
           (axis == 0   ? g->after[0]
            : axis == 1 ? g->after[1]
                        : g->after[2]) +
           g->halo - 2;
}

/* Where this rank stores an index that was computed from data. Beyond the halo, as after a blow-up,
 * it is the nearest index that is safe to read. */
INLINE int grid_stored(const Grid *g, int axis, int index) {
    const int image = g->periodic >> axis & 1 ? grid_image(g, axis, index) : index;
    const int held = int_min(int_max(image, grid_least_stored(g, axis)), grid_most_stored(g, axis));
    return grid_is_split(g, axis) ? held : index;
}

INLINE int grid_stored_index(const Grid *g, Point at) {
    return grid_index(
        g, point_of(grid_stored(g, 0, at.i), grid_stored(g, 1, at.j), grid_stored(g, 2, at.k)));
}

/* A box with one point for each of this rank's grid lines along `axis`, including one layer of
 * ghost cells and the last faces. Its i and j index the other two axes. */
INLINE Box grid_lines(const Grid *g, int axis) {
    const Box all = {{-1, -1, g->is_2d - 1},
                     {g->n[0] + 2, g->n[1] + 2, g->is_2d ? 1 : g->n[2] + 2}};
    const Box own = grid_own(g, all);
    const Box box = {
        {axis == 0 ? own.low[1] : own.low[0], axis == 2 ? own.low[1] : own.low[2], 0},
        {axis == 0 ? own.high[1] : own.high[0], axis == 2 ? own.high[1] : own.high[2], 1}};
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
    const Grid g = {{n, 1, 1}, 0, 0, 1, {0, 0, 0}, {0, 0, 0}, {0, 0, 0}, 0, 0};
    return g;
}

#endif
