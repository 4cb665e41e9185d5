#include "engine/kernel.h"
#include "physics/obstacles/cut_cells.h"

typedef struct {
    Grid grid;
    CutCells cut_cells;
    WallStencil stencil;
    int axis;
    int is_viscous;
    View face_distance;
    View field;
    Real inverse_viscous; /* h / ν */
} WallArgs;

INLINE int face_is_in_wall(const WallArgs *a, int c) {
    return AT(a->face_distance, c) <= 0 ||
           AT(velocity_along(&a->cut_cells.aperture, a->axis), c) == 0;
}

/* The distance θ from a face to the wall in one direction, or 0 if the next face comes first. A
 * thin wall lies between two faces if it closes that direction for the cells on both sides of them.
 */
INLINE Real wall_distance(const WallArgs *a, int c, int direction) {
    const int next = c + direction_step(&a->grid, direction),
              below = c - grid_step(&a->grid, a->axis);
    const Real here = AT(a->face_distance, c), there = AT(a->face_distance, next);
    if (face_is_in_wall(a, next))
        return real_max(here / (here - real_min(there, 0)), (Real)0.05);
    const int is_blocked = direction / 2 != a->axis &&
                           cell_aperture(&a->grid, &a->cut_cells, c, direction) == 0 &&
                           cell_aperture(&a->grid, &a->cut_cells, below, direction) == 0;
    return is_blocked ? real_max(here / (here + there), (Real)0.05) : 0;
}

/* A wall that approaches a face must bring it to its own velocity by the time that it arrives.
 * Advection would do that, but the grid cannot resolve it within a cell. The face would jump when
 * it is covered, and so would the pressure. So there the slip also decays as the cube of the
 * distance d, at the rate 3 (1/d − 1) times the speed of approach. This returns that as a term of
 * the diagonal. */
INLINE Real wall_approach_friction(const WallArgs *a, int c) {
    const Real distance = AT(a->face_distance, c);
    if (distance >= 1)
        return 0;
    Real approach = 0;
    FOR_AXES (axis, &a->grid) {
        const int step = grid_step(&a->grid, axis);
        approach +=
            velocity_component(&a->grid, &a->cut_cells.wall_velocity, axis, a->axis, c) *
            real_clamp((AT(a->face_distance, c + step) - AT(a->face_distance, c - step)) / 2, -1,
                       1);
    }
    return 3 * real_max(approach, 0) * a->inverse_viscous *
           (1 / real_max(distance, (Real)1 / 64) - 1);
}

/* No slip at the wall's true position, by linear extrapolation through it, which keeps the matrix
 * symmetric. Gibou, Fedkiw, Cheng and Kang, J. Comput. Phys. 176 (2002). */
KERNEL_BRANCHING(wall_stencil_of_face, WallArgs, NO_TAG) {
    const int c = grid_index(&a->grid, at), is_in_wall = face_is_in_wall(a, c);
    const View wall = velocity_along(&a->cut_cells.wall_velocity, a->axis);
    int neighbors = 0;
    Real diagonal = is_in_wall ? 0 : wall_approach_friction(a, c), source = diagonal * AT(wall, c);
    for (int direction = 0; !is_in_wall && direction < 2 * grid_dimensions(&a->grid); direction++) {
        const Real theta = wall_distance(a, c, direction);
        neighbors |= (theta == 0) << direction;
        if (theta > 0) {
            diagonal += 1 / theta;
            source +=
                real_mix(AT(wall, c), AT(wall, c + direction_step(&a->grid, direction)), theta) /
                theta;
        }
    }
    AT_AS(int, a->stencil.neighbors, c) = is_in_wall ? POINT_IN_WALL : neighbors;
    AT(a->stencil.diagonal, c) = diagonal;
    AT(a->stencil.source, c) = source;
}

KERNEL_BY(wall_impose_velocity, WallArgs, TAG(is_viscous, 2)) {
    const int c = grid_index(&a->grid, at);
    const int is_in_wall = a->is_viscous
                               ? point_is_in_wall(&a->stencil, c)
                               : AT(velocity_along(&a->cut_cells.aperture, a->axis), c) == 0;
    const Real wall = AT(velocity_along(&a->cut_cells.wall_velocity, a->axis), c),
               own = AT(a->field, c);
    AT(a->field, c) = is_in_wall ? wall : own;
}
