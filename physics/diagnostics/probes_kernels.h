#include "engine/kernel.h"
#include "physics/obstacles/wall_interpolation.h"

typedef struct {
    Walls walls;
    Velocity u;
    View centred[3]; /* two scalars, and the pressure */
    View positions, readings;
} ProbeArgs;

enum { PROBE_REALS = 9 }; /* as in WispProbe */

/* The index of a cell that may lie beyond a side: that of its periodic image, or of the nearest. */
INLINE int probe_cell(const Walls *w, Point at) {
    FOR_AXES (axis, &w->grid) {
        const int n = w->grid.n[axis], index = point_along(at, axis);
        const int inside = vec3_along(w->period, axis) > 0 ? (index + 2 * n) % n
                                                           : int_min(int_max(index, 0), n - 1);
        at = point_moved(at, axis, inside - index);
    }
    return grid_stored_index(&w->grid, at);
}

/* ∂u/∂(axis) in cell c: a central difference, or beside a wall a one-sided one. */
INLINE Vec3 probe_slope(const ProbeArgs *a, int c, int axis) {
    const Grid *g = &a->walls.grid;
    const CutCells *s = &a->walls.cut_cells;
    if (axis >= grid_dimensions(g))
        return vec3_of(0, 0, 0);
    const int below = !s->present || cell_reaches(g, s, c, 2 * axis),
              above = !s->present || cell_reaches(g, s, c, 2 * axis + 1);
    const int step = grid_step(g, axis);
    return vec3_scaled(vec3_minus(velocity_at(g, &a->u, AT_CENTERS, c + above * step),
                                  velocity_at(g, &a->u, AT_CENTERS, c - below * step)),
                       below && above ? (Real)0.5 : 1);
}

INLINE Vec3 probe_curl(const ProbeArgs *a, int c) {
    return curl_of(probe_slope(a, c, 0), probe_slope(a, c, 1), probe_slope(a, c, 2));
}

/* Weighted sums over cells. */
typedef struct {
    Vec3 centred, curl;
    Real weight;
} CellSums;

/* Over the visible fluid cells, in a block of `width` cells a side around the viewpoint. With a
 * width of 2 the weights are linear, and otherwise they fall steeply with the distance. */
INLINE CellSums probe_visible_cells(const ProbeArgs *a, const Viewpoint *v, int width) {
    const Walls *w = &a->walls;
    const Point low = stencil_corner(&w->grid, AT_CENTERS, v->x);
    const int back = width / 2 - 1;
    CellSums sums = {{0, 0, 0}, {0, 0, 0}, 0};
    for (int n = 0; n < width * width * (w->grid.is_2d ? 1 : width); n++) {
        const Point at = point_of(low.i - back + n % width, low.j - back + n / width % width,
                                  w->grid.is_2d ? 0 : low.k - back + n / width / width);
        const int c = probe_cell(w, at);
        if (w->cut_cells.present &&
            (!cell_is_fluid(&w->cut_cells, c) || is_hit(viewpoint_hit(w, v, AT_CENTERS, at))))
            continue;
        const Vec3 way = vec3_minus(position_of(&w->grid, AT_CENTERS, at), v->x);
        const Real square = real_max(vec3_dot(way, way), (Real)0.25);
        const Real weight = width == 2 ? stencil_weight(way) : 1 / (square * square);
        const Vec3 values =
            vec3_of(AT(a->centred[0], c), AT(a->centred[1], c), AT(a->centred[2], c));
        sums.centred = vec3_moved(sums.centred, values, weight);
        sums.curl = vec3_moved(sums.curl, probe_curl(a, c), weight);
        sums.weight += weight;
    }
    return sums;
}

INLINE void probe_put(const ProbeArgs *a, int first, Vec3 v) {
    AT(a->readings, first) = v.x;
    AT(a->readings, first + 1) = v.y;
    AT(a->readings, first + 2) = v.z;
}

/* The velocity is interpolated from its faces, so it is right up to the sides. If walls hide all
 * the cells around a probe, as in a corner, it looks one cell further. Inside an obstacle there is
 * no pressure. */
KERNEL_BRANCHING(probe_read, ProbeArgs, NO_TAG) {
    const Walls *w = &a->walls;
    Viewpoint v =
        viewpoint_at(w, vec3_of(AT(a->positions, 3 * at.i), AT(a->positions, 3 * at.i + 1),
                                AT(a->positions, 3 * at.i + 2)));
    v.clearance.nearest.is_convex = 0; /* probes are few enough to cast every ray */
    CellSums sums = {{0, 0, 0}, {0, 0, 0}, 0};
    for (int width = 2; width <= 4 && sums.weight <= 0 && !v.is_inside; width += 2)
        sums = probe_visible_cells(a, &v, width);
    const Real scale = sums.weight > 0 ? 1 / sums.weight : 0;
    probe_put(a, PROBE_REALS * at.i,
              vec3_with(vec3_scaled(sums.centred, scale), 2,
                        sums.weight > 0 ? sums.centred.z * scale : (Real)NAN));
    probe_put(a, PROBE_REALS * at.i + 3,
              v.is_inside && w->condition == WALL_PERMEABLE
                  ? velocity_anywhere(&w->grid, &a->u, v.x)
                  : viewpoint_velocity(w, &v, &a->u));
    probe_put(a, PROBE_REALS * at.i + 6, vec3_scaled(sums.curl, scale));
}
