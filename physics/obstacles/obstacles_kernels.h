#include "engine/kernel.h"
#include "physics/obstacles/nearest_wall.h"
#include "physics/support.h"

typedef struct {
    Grid grid;
    CutCells cut_cells;
    Velocity face_distance;
    View last_aperture;
    int moves; /* if not, the walls' velocity stays zero */
    GridShape shape;
    GridShape earlier; /* of a formula of t: in the same place, as it was a step before */
    Real growth;       /* h over that step; 0 for a rigid shape */
    int obstacle;      /* the index of that shape */
    int axis;
} CutCellArgs;

KERNEL(cut_cells_clear, CutCellArgs) {
    const int c = grid_index(&a->grid, at);
    AT(a->cut_cells.distance, c) = MAX_WALL_DISTANCE;
    AT_AS(int, a->cut_cells.parent, c) = NO_PARENT;
    AT(a->cut_cells.volume, c) = 1;
    FOR_AXES (axis, &a->grid) {
        AT(a->cut_cells.aperture.along[axis], c) = 1;
        AT(a->face_distance.along[axis], c) = MAX_WALL_DISTANCE;
        if (a->moves)
            AT(a->cut_cells.wall_velocity.along[axis], c) = 0;
    }
}

/* The open fraction of a face across `axis`, taking the surface as the plane that is nearest to the
 * face's middle. */
INLINE Real aperture_of(Surface s, int axis) {
    return share_outside(s, vec3_with(vec3_of(1, 1, 1), axis, 0));
}

/* Whether a wall, however thin, lies between two neighbouring centres: their nearest surfaces are
 * back to back, with no fluid between. Every centre is on one side of the wall's mid-surface, so
 * the faces that this closes leave no gap. */
INLINE int has_wall_between(Surface below, Surface above, int axis) {
    const Real facing = vec3_dot(below.normal, above.normal);
    const Real apart = vec3_along(vec3_minus(above.normal, below.normal), axis) / 2;
    if (below.is_inner != above.is_inner ||
        (below.distance <= 0 && above.distance <= 0 && facing < (Real)0.5))
        return 1;
    return facing < WALL_OPPOSED && apart > (Real)-0.3 &&
           below.distance + above.distance <= apart + (Real)0.25;
}

/* The speed along its normal of a shape that deforms, in the closed part of a face. That part lies
 * under the surface, where the same flux passes through less area if the surface is convex. */
SUBROUTINE Real outward_speed(const CutCellArgs *a, Vec3 x, Surface face, int axis) {
    Real curvature = 0, width = 0;
    for (int along = 0; along < grid_dimensions(&a->grid); along++) {
        const Vec3 step = vec3_unit(along);
        curvature += vec3_along(vec3_minus(shape_surface(&a->shape, vec3_plus(x, step)).normal,
                                           shape_surface(&a->shape, vec3_minus(x, step)).normal),
                                along) /
                     2;
        width += along == axis ? 0 : real_abs(vec3_along(face.normal, along)) / 2;
    }
    const Real depth =
        real_clamp(real_max(-face.distance, (width - face.distance) / 2), 0, (Real)1.5);
    return a->growth * surface_advance(shape_surface(&a->earlier, x), face) *
           real_clamp(1 + curvature * depth, (Real)0.5, 2);
}

/* A face that is less than 1/32 open is closed. Otherwise the small divergence that a solve leaves
 * in its cell would mean a large speed through it. */
INLINE void cut_face(const CutCellArgs *a, Point at, Surface above, int axis) {
    const int c = grid_index(&a->grid, at);
    const Vec3 x = position_of(&a->grid, axis, at);
    const Surface face = shape_surface(&a->shape, x);
    const Surface below = shape_surface(&a->shape, vec3_moved(x, vec3_unit(axis), (Real)-0.5));
    const Real share = has_wall_between(below, above, axis) ? 0 : aperture_of(face, axis);
    const View open = velocity_along(&a->cut_cells.aperture, axis),
               nearest = velocity_along(&a->face_distance, axis);
    AT(open, c) = real_min(AT(open, c), share < (Real)1 / 32 ? 0 : share);
    if (face.distance >= AT(nearest, c))
        return;
    AT(nearest, c) = face.distance;
    if (!a->moves)
        return;
    const Real outward = a->growth > 0 ? outward_speed(a, x, face, axis) : 0;
    AT(velocity_along(&a->cut_cells.wall_velocity, axis), c) =
        vec3_along(vec3_moved(shape_velocity(&a->shape, x), face.normal, outward), axis);
}

/* Cuts one obstacle out of a cell and its lower faces. */
KERNEL_BRANCHING(cut_cells_add_shape, CutCellArgs, NO_TAG) {
    const int c = grid_index(&a->grid, at);
    const Surface center = shape_surface(&a->shape, position_of(&a->grid, AT_CENTERS, at));
    const int outside = (at.i == a->grid.n[0]) + (at.j == a->grid.n[1]) + (at.k == a->grid.n[2]);
    if (!outside && center.distance < AT(a->cut_cells.distance, c)) {
        AT(a->cut_cells.distance, c) = center.distance;
        AT_AS(int, a->cut_cells.nearest, c) = a->obstacle;
    }
    if (center.distance < 3)
        for (int axis = 0; axis < grid_dimensions(&a->grid); axis++)
            if (outside == (point_along(at, axis) == grid_length(&a->grid, axis)))
                cut_face(a, at, center, axis);
}

KERNEL(cut_cells_copy_last_face, CutCellArgs) {
    const int c = grid_index(&a->grid, at);
    AT(a->last_aperture, c) = cell_aperture(&a->grid, &a->cut_cells, c, 2 * a->axis + 1);
}

KERNEL(cut_cells_join_periodic, CutCellArgs) {
    const int c = grid_index(&a->grid, at);
    const View open = velocity_along(&a->cut_cells.aperture, a->axis);
    AT(open, c) = real_min(AT(open, c), AT(a->last_aperture, c - grid_step(&a->grid, a->axis)));
}

/* Whether the two neighbours along an axis lie on opposite sides of a wall, and not around a
 * corner. */
INLINE int is_wall_across(const CutCellArgs *a, Point at, int axis) {
    const Vec3 x = position_of(&a->grid, AT_CENTERS, at);
    const Surface below = nearest_wall(&a->cut_cells, vec3_minus(x, vec3_unit(axis))).surface,
                  above = nearest_wall(&a->cut_cells, vec3_plus(x, vec3_unit(axis))).surface;
    return surfaces_are_opposed(below, above) ||
           vec3_length(below.normal) * vec3_length(above.normal) == 0;
}

/* Chooses a solid cell's parent. One through which fluid could cross a wall gets none, and so is
 * closed. */
KERNEL_BRANCHING(cut_cells_choose_parent, CutCellArgs, NO_TAG) {
    const int c = grid_index(&a->grid, at);
    if (cell_is_fluid(&a->cut_cells, c))
        return;
    Real widest = 0;
    int parent = NO_PARENT, open_directions = 0;
    FOR_DIRECTIONS (direction, &a->grid) {
        const int next = point_along(direction_moved(at, direction), direction / 2);
        if (next < 0 || next == a->grid.n[direction / 2] ||
            !cell_reaches(&a->grid, &a->cut_cells, c, direction))
            continue;
        const Real opening = cell_aperture(&a->grid, &a->cut_cells, c, direction);
        parent = opening > widest ? direction : parent;
        widest = real_max(opening, widest);
        open_directions |= 1 << direction;
    }
    for (int axis = 0; axis < grid_dimensions(&a->grid); axis++)
        if ((open_directions >> 2 * axis & 3) == 3 && is_wall_across(a, at, axis))
            parent = NO_PARENT;
    AT_AS(int, a->cut_cells.parent, c) = parent;
}

/* The periodic images of the parents, along one line. */
KERNEL_BRANCHING(cut_cells_wrap_indices, CutCellArgs, TAG(axis, 3)) {
    const int step = grid_step(&a->grid, a->axis),
              first = grid_index(&a->grid, line_start(at, a->axis));
    const int end = first + a->grid.n[a->axis] * step;
    AT_AS(int, a->cut_cells.parent, end) = cell_parent(&a->cut_cells, first);
    AT_AS(int, a->cut_cells.parent, first - step) = cell_parent(&a->cut_cells, end - step);
    AT_AS(int, a->cut_cells.parent, end + step) = cell_parent(&a->cut_cells, first + step);
}

/* Closes the faces of solid cells that have no parent. */
KERNEL(cut_cells_close_faces, CutCellArgs) {
    const int c = grid_index(&a->grid, at);
    FOR_AXES (axis, &a->grid)
        if (cell_is_closed(&a->cut_cells, c) ||
            cell_is_closed(&a->cut_cells, c - grid_step(&a->grid, axis)))
            AT(a->cut_cells.aperture.along[axis], c) = 0;
}

/* Of the cells that are not wholly open, or within a cell of a wall. */
KERNEL_REDUCE(cut_cells_support, CutCellArgs, Support, support_none(), support_join,
              TAG(grid.is_2d, 2)) {
    const int c = grid_index(&a->grid, at);
    int is_cut = (AT(a->cut_cells.distance, c) < 1) | (AT(a->cut_cells.volume, c) != 1);
    FOR_DIRECTIONS (direction, &a->grid)
        is_cut |= cell_aperture(&a->grid, &a->cut_cells, c, direction) != 1;
    return support_at(at, is_cut ? 0 : NO_INDEX);
}
