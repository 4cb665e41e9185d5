#include "engine/kernel.h"
#include "physics/obstacles/cut_cells.h"
#include "physics/obstacles/shapes.h"

typedef struct {
    Grid grid;
    CutCells cut_cells; /* as they are before the move */
    View donors;
    int mover; /* the index of the obstacle that moves */
    GridShape before, after;
    Real travel; /* the furthest that any part of it goes, in cells */
} FreshCellArgs;

INLINE int is_same_side(Surface s, Surface t) {
    return s.is_inner == t.is_inner && vec3_dot(s.normal, t.normal) > (Real)-0.3;
}

/* Whether another obstacle stands between a centre after the move and one before it. */
INLINE int is_behind_other_obstacle(const FreshCellArgs *a, Vec3 x, Vec3 from) {
    int walled = 0;
    for (int n = 0; n < a->cut_cells.count && !walled; n++)
        if (n != a->mover) {
            const GridShape before = AT_AS(ShapeMotion, a->cut_cells.motions, n).before,
                            after = AT_AS(ShapeMotion, a->cut_cells.motions, n).after;
            const Surface here = shape_surface(&after, x), there = shape_surface(&before, from);
            walled = !is_same_side(here, there) && (here.is_inner != there.is_inner ||
                                                    vec3_dot(vec3_minus(from, x), here.normal) < 0);
        }
    return walled;
}

/* The index `by` cells from x along an axis, kept in the box and within a DonorOffset of `at`. */
INLINE int index_near(const FreshCellArgs *a, Vec3 x, int by, Point at, int axis) {
    const int from = point_along(at, axis), last = grid_length(&a->grid, axis) - 1;
    return (int)real_clamp(real_floor(vec3_along(x, axis)) + (Real)by,
                           (Real)int_max(from - MAX_DONOR_OFFSET, 0),
                           (Real)int_min(from + MAX_DONOR_OFFSET, last));
}

/* The cost of a cell as the donor for x: its distance from `then`, where the obstacle's motion
 * brings x from. The other side of a thick wall is the last resort, for a cavity that has just
 * opened. */
INLINE Real donor_cost(const FreshCellArgs *a, Point cell, Vec3 x, Vec3 then, Surface side,
                       Real best) {
    const Vec3 from = position_of(&a->grid, AT_CENTERS, cell);
    const Real away = vec3_length(vec3_minus(from, then));
    if (away >= best || !cell_is_fluid(&a->cut_cells, grid_index(&a->grid, cell)))
        return REAL_MAX;
    const Surface there = shape_surface(&a->before, from);
    if (there.is_inner != side.is_inner || is_behind_other_obstacle(a, x, from))
        return REAL_MAX;
    return is_same_side(there, side) ? away : away + 1000;
}

INLINE void donor_set(const FreshCellArgs *a, Point at, Point donor) {
    const DonorOffset offset = {(signed char)(donor.i - at.i), (signed char)(donor.j - at.j),
                                (signed char)(donor.k - at.k), 0};
    AT_AS(DonorOffset, a->donors, grid_index(&a->grid, at)) = offset;
}

/* Follows a fresh cell back along the wall's motion, and takes the nearest centre that was on its
 * side of the wall. If other walls hide all of those, it searches around the cell itself. */
KERNEL_BRANCHING(fresh_cell_find_donor, FreshCellArgs, NO_TAG) {
    const Vec3 x = position_of(&a->grid, AT_CENTERS, at);
    Surface side = shape_surface(&a->after, x);
    const int was_fluid = cell_is_fluid(&a->cut_cells, grid_index(&a->grid, at));
    if (side.distance <= 0 || (was_fluid && side.distance > a->travel + 1))
        return;
    const Surface was = shape_surface(&a->before, x);
    if (was.distance > 0 && is_same_side(was, side))
        return;
    const Vec3 then = shape_from_rest(&a->before, shape_to_rest(&a->after, x));
    side.normal = shape_surface(&a->before, then).normal;
    Real best = REAL_MAX;
    for (int reach = 1; reach <= 4 && best >= 1000; reach++) {
        const int width = 2 * reach + 1;
        const Vec3 middle = reach % 2 ? then : x;
        for (int n = 0; n < width * width * (a->grid.is_2d ? 1 : width); n++) {
            const Point cell = point_of(index_near(a, middle, n % width - reach, at, 0),
                                        index_near(a, middle, n / width % width - reach, at, 1),
                                        index_near(a, middle, n / width / width - reach, at, 2));
            const Real cost = donor_cost(a, cell, x, then, side, best);
            if (cost < best)
                donor_set(a, at, cell);
            best = real_min(cost, best);
        }
    }
}

typedef struct {
    Grid grid;
    View donors, field, gathered;
} DonorArgs;

KERNEL(fresh_cell_gather, DonorArgs) {
    const int c = grid_index(&a->grid, at);
    AT(a->gathered, c) = AT(a->field, c + grid_index(&a->grid, donor_offset(a->donors, c)));
}

KERNEL(fresh_cell_copy, DonorArgs) {
    const int c = grid_index(&a->grid, at);
    AT(a->field, c) = AT(a->gathered, c);
}
