#include "engine/kernel.h"
#include "physics/obstacles/cut_cells.h"
#include "physics/obstacles/shapes.h"

typedef struct {
    Grid grid;
    Solids solids; /* as they are before the move */
    View origin;
    int mover;
    GridShape before, after; /* that one's */
    Real travel;             /* the most cells that it goes */
} SweepArgs;

INLINE int is_same_side(Surface s, Surface t) {
    return s.is_inner == t.is_inner && vec3_dot(s.normal, t.normal) > (Real)-0.3;
}

/* Whether another obstacle stands between a centre after the move and one before it. */
INLINE int is_walled_off(const SweepArgs *a, Vec3 x, Vec3 from) {
    int walled = 0;
    for (int n = 0; n < a->solids.count && !walled; n++)
        if (n != a->mover) {
            const GridShape before = AT_AS(ShapeMotion, a->solids.motions, n).before,
                            after = AT_AS(ShapeMotion, a->solids.motions, n).after;
            const Surface here = shape_surface(&after, x), there = shape_surface(&before, from);
            walled = !is_same_side(here, there) && (here.is_inner != there.is_inner ||
                                                    vec3_dot(vec3_minus(from, x), here.normal) < 0);
        }
    return walled;
}

/* Of the box, and within what an origin can say. */
INLINE int index_near(const SweepArgs *a, Vec3 x, int by, Point at, int axis) {
    const int from = point_along(at, axis), last = grid_length(&a->grid, axis) - 1;
    return (int)real_clamp(real_floor(vec3_along(x, axis)) + (Real)by, (Real)int_max(from - 127, 0),
                           (Real)int_min(from + 127, last));
}

/* How ill a fluid cell would serve as the origin of x, which the mover brings from `then`. A thick
 * wall's other side is the last resort, for a hollow that has just opened. */
INLINE Real origin_cost(const SweepArgs *a, Point cell, Vec3 x, Vec3 then, Surface side,
                        Real best) {
    const Vec3 from = position_of(&a->grid, AT_CENTERS, cell);
    const Real away = vec3_length(vec3_minus(from, then));
    if (away >= best || !solids_fluid(&a->solids, grid_index(&a->grid, cell)))
        return REAL_MAX;
    const Surface there = shape_surface(&a->before, from);
    if (there.is_inner != side.is_inner || is_walled_off(a, x, from))
        return REAL_MAX;
    return is_same_side(there, side) ? away : away + 1000;
}

/* A cell that comes out of a wall, or through it, goes back with the wall, to the nearest centre
 * that was on its side. If other walls forbid all of those, it looks around itself. */
KERNEL_BRANCHING(sweep_cell, SweepArgs, NO_TAG) {
    const Vec3 x = position_of(&a->grid, AT_CENTERS, at);
    Surface side = shape_surface(&a->after, x);
    const int was_fluid = solids_fluid(&a->solids, grid_index(&a->grid, at));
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
        for (int n = 0; n < width * width * (a->grid.flat ? 1 : width); n++) {
            const Point cell = point_of(index_near(a, middle, n % width - reach, at, 0),
                                        index_near(a, middle, n / width % width - reach, at, 1),
                                        index_near(a, middle, n / width / width - reach, at, 2));
            const Real cost = origin_cost(a, cell, x, then, side, best);
            if (cost < best)
                AT(a->origin, grid_index(&a->grid, at)) =
                    origin_packed(point_of(cell.i - at.i, cell.j - at.j, cell.k - at.k));
            best = real_min(cost, best);
        }
    }
}
