#include "engine/kernel.h"
#include "physics/obstacles/cut_cells.h"
#include "physics/obstacles/shapes.h"

typedef struct {
    Grid grid;
    Solids solids;
    Velocity face_distance;
    int moves; /* if not, the solids' velocity is zero for good */
    GridShape shape;
    Real number; /* of that obstacle */
    int axis;
} CarveArgs;

KERNEL(solids_clear, CarveArgs) {
    const int c = grid_index(&a->grid, at);
    AT(a->solids.distance, c) = SOLIDS_FAR;
    AT(a->solids.parent, c) = 0;
    FOR_AXES (axis, &a->grid) {
        AT(a->solids.open.along[axis], c) = 1;
        AT(a->face_distance.along[axis], c) = SOLIDS_FAR;
        if (a->moves)
            AT(a->solids.velocity.along[axis], c) = 0;
    }
}

/* The share of a unit square across an axis that lies outside the plane nearest its middle. */
INLINE Real open_share(Surface s, int axis) {
    const Real u = real_abs(vec3_along(s.normal, (axis + 1) % 3)),
               v = real_abs(vec3_along(s.normal, (axis + 2) % 3));
    const Real wide = real_max(u, v), narrow = real_min(u, v), depth = real_abs(s.distance);
    const Real corner = (wide + narrow) / 2 - depth;
    Real far_side = 0;
    if (corner > 0)
        far_side =
            corner < narrow ? corner * corner / (2 * wide * narrow) : (Real)0.5 - depth / wide;
    return s.distance > 0 ? 1 - far_side : far_side;
}

/* Whether the middle of a wall, however thin, lies between two centres: their surfaces are back to
 * back with no room between. Each centre is on one side of that middle, so it has no gap. */
INLINE int is_parted(Surface below, Surface above, int axis) {
    const Real facing = vec3_dot(below.normal, above.normal);
    const Real apart = vec3_along(vec3_minus(above.normal, below.normal), axis) / 2;
    if (below.is_inner != above.is_inner ||
        (below.distance <= 0 && above.distance <= 0 && facing < (Real)0.5))
        return 1;
    return facing < (Real)-0.3 && apart > (Real)-0.3 &&
           below.distance + above.distance <= apart + (Real)0.25;
}

/* A sliver is closed, or the little divergence that is left in its cell would be a great speed. */
INLINE void carve_face(const CarveArgs *a, Point at, Surface above, int axis) {
    const int c = grid_index(&a->grid, at);
    const Vec3 x = position_of(&a->grid, axis, at);
    const Surface face = shape_surface(&a->shape, x);
    const Surface below = shape_surface(&a->shape, vec3_moved(x, vec3_unit(axis), (Real)-0.5));
    const Real share = is_parted(below, above, axis) ? 0 : open_share(face, axis);
    const View open = velocity_along(&a->solids.open, axis),
               nearest = velocity_along(&a->face_distance, axis);
    AT(open, c) = real_min(AT(open, c), share < (Real)1 / 32 ? 0 : share);
    if (face.distance >= AT(nearest, c))
        return;
    AT(nearest, c) = face.distance;
    if (a->moves)
        AT(velocity_along(&a->solids.velocity, axis), c) =
            vec3_along(shape_velocity(&a->shape, x), axis);
}

/* Adds one obstacle. */
KERNEL_BRANCHING(solids_carve, CarveArgs, NO_TAG) {
    const int c = grid_index(&a->grid, at);
    const Surface center = shape_surface(&a->shape, position_of(&a->grid, AT_CENTERS, at));
    const int outside = (at.i == a->grid.n[0]) + (at.j == a->grid.n[1]) + (at.k == a->grid.n[2]);
    if (!outside && center.distance < AT(a->solids.distance, c)) {
        AT(a->solids.distance, c) = center.distance;
        AT(a->solids.owner, c) = a->number;
    }
    if (center.distance < 3)
        for (int axis = 0; axis < grid_dimensions(&a->grid); axis++)
            if (outside == (point_along(at, axis) == grid_length(&a->grid, axis)))
                carve_face(a, at, center, axis);
}

/* The two sides of a periodic axis are one face. */
KERNEL_BY(solids_join, CarveArgs, TAG(axis, 3)) {
    const int first = grid_index(&a->grid, line_start(at, a->axis));
    const int last = first + a->grid.n[a->axis] * grid_step(&a->grid, a->axis);
    const View open = a->solids.open.along[a->axis];
    AT(open, first) = real_min(AT(open, first), AT(open, last));
}

/* A solid cell that fluid could pass straight through gets no parent, and so is closed. */
KERNEL_BRANCHING(solids_adopt, CarveArgs, NO_TAG) {
    const int c = grid_index(&a->grid, at);
    if (solids_fluid(&a->solids, c))
        return;
    Real widest = 0;
    int parent = 0, ways = 0;
    FOR_DIRECTIONS (direction, &a->grid) {
        const int next = point_along(direction_moved(at, direction), direction / 2);
        if (next < 0 || next == a->grid.n[direction / 2] ||
            !solids_passable(&a->grid, &a->solids, c, direction))
            continue;
        const Real opening = solids_opening(&a->grid, &a->solids, c, direction);
        parent = opening > widest ? 1 + direction : parent;
        widest = real_max(opening, widest);
        ways |= 1 << direction;
    }
    AT(a->solids.parent, c) = ways & ways >> 1 & 0x15 ? 0 : (Real)parent;
}

INLINE int is_orphan(const Solids *s, int c) {
    return !solids_fluid(s, c) && AT(s->parent, c) == 0;
}

KERNEL(solids_seal, CarveArgs) {
    const int c = grid_index(&a->grid, at);
    FOR_AXES (axis, &a->grid)
        if (is_orphan(&a->solids, c) || is_orphan(&a->solids, c - grid_step(&a->grid, axis)))
            AT(a->solids.open.along[axis], c) = 0;
}
