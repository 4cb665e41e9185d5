#include "engine/kernel.h"
#include "physics/obstacles/cut_cells.h"
#include "physics/obstacles/wrench.h"

typedef struct {
    Grid grid;
    CutCells cut_cells;
    int obstacle;
    Vec3 pivot, period;
    Vec3 velocity, spin; /* as in a GridShape */
    View field;
} AddedMassArgs;

/* The body's surface in a cell, in faces, times its outward normal. */
INLINE Vec3 body_area_in(const AddedMassArgs *a, Point at) {
    const int c = grid_index(&a->grid, at);
    Vec3 area = vec3_of(0, 0, 0);
    if (AT_AS(int, a->cut_cells.nearest, c) == a->obstacle)
        FOR_AXES (axis, &a->grid)
            area = vec3_with(area, axis,
                             cell_aperture(&a->grid, &a->cut_cells, c, 2 * axis + 1) -
                                 cell_aperture(&a->grid, &a->cut_cells, c, 2 * axis));
    return area;
}

INLINE Vec3 body_lever(const AddedMassArgs *a, Point at) {
    return lever_to(position_of(&a->grid, AT_CENTERS, at), a->pivot, a->period);
}

INLINE Vec3 body_velocity_in(const AddedMassArgs *a, Point at) {
    return vec3_plus(a->velocity, vec3_cross(a->spin, body_lever(a, at)));
}

/* Sets what the motion pushes into each cell, and sums the velocity over the surface. */
KERNEL_REDUCE(added_mass_source, AddedMassArgs, Wrench, wrench_none(), wrench_add, NO_TAG) {
    const Vec3 area = body_area_in(a, at), velocity = body_velocity_in(a, at);
    AT(a->field, grid_index(&a->grid, at)) = vec3_dot(area, velocity);
    return wrench_at(body_lever(a, at), velocity, (Wide)vec3_length(area));
}

/* The impulse with which the body makes the flow whose potential is given. */
KERNEL_REDUCE(added_mass_impulse, AddedMassArgs, Wrench, wrench_none(), wrench_add, NO_TAG) {
    return wrench_at(body_lever(a, at), body_area_in(a, at),
                     (Wide)AT(a->field, grid_index(&a->grid, at)));
}

KERNEL_SUM(added_mass_squares, AddedMassArgs) {
    const Real value = AT(a->field, grid_index(&a->grid, at));
    return wide_product(value, value);
}
