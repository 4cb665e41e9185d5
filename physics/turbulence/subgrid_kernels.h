#include "engine/kernel.h"
#include "physics/turbulence/wall_friction.h"

typedef struct {
    WallLaw law;
    View eddy; /* ν_t, m²/s */
    View to;
    int axis, side;
    GhostSide wall;
    Real rate; /* dt / h */
} SubgridArgs;

/* 2.5 times the square of Smagorinsky's constant, which is 0.2 for differences of second order. */
#define VREMAN_CONSTANT ((Real)0.1)

/* 1 if the neighbour in that direction is fluid of the box, and else 0. */
INLINE Real subgrid_reaches(const SubgridArgs *a, Point at, int direction) {
    const Grid *g = &a->law.grid;
    const CutCells *s = &a->law.cut_cells;
    const int axis = direction / 2, c = grid_index(g, at);
    const int is_inside =
        (g->periodic >> axis & 1) | (point_along(at, axis) != direction % 2 * (g->n[axis] - 1));
    const int is_open = !s->present || ((cell_aperture(g, s, c, direction) > 0) &
                                        cell_is_fluid(s, c + direction_step(g, direction)));
    return (Real)(is_inside & is_open);
}

/* h ∂u/∂(axis) at a centre. No difference is taken across a wall. */
INLINE Vec3 subgrid_gradient(const SubgridArgs *a, Point at, int axis) {
    const Grid *g = &a->law.grid;
    if (axis >= grid_dimensions(g))
        return vec3_of(0, 0, 0);
    const int c = grid_index(g, at), step = grid_step(g, axis);
    const Real below = subgrid_reaches(a, at, 2 * axis),
               above = subgrid_reaches(a, at, 2 * axis + 1);
    const Vec3 own = velocity_at(g, &a->law.u, AT_CENTERS, c);
    const Vec3 rise = vec3_moved(
        vec3_scaled(vec3_minus(velocity_at(g, &a->law.u, AT_CENTERS, c + step), own), above),
        vec3_minus(own, velocity_at(g, &a->law.u, AT_CENTERS, c - step)), below);
    const View normal = a->law.u.along[axis];
    return vec3_with(vec3_scaled(rise, 1 / real_max(below + above, 1)), axis,
                     AT(normal, c + step) - AT(normal, c));
}

/* ν_t = c h² √(B / |∇u|²), where B is the sum of the squares of the 2×2 minors of ∇u.
 * It vanishes in a pure shear. Vreman, Phys. Fluids 16 (2004). Takes the maximum. */
KERNEL_MAX_BY(subgrid_viscosity, SubgridArgs, TAGS(law.grid.is_2d, 2, law.cut_cells.present, 2)) {
    const int c = grid_index(&a->law.grid, at);
    const Vec3 x = subgrid_gradient(a, at, 0), y = subgrid_gradient(a, at, 1),
               z = subgrid_gradient(a, at, 2);
    const Vec3 xy = vec3_cross(x, y), yz = vec3_cross(y, z), zx = vec3_cross(z, x);
    const Real minors = vec3_dot(xy, xy) + vec3_dot(yz, yz) + vec3_dot(zx, zx);
    const Real square = vec3_dot(x, x) + vec3_dot(y, y) + vec3_dot(z, z);
    const Real is_fluid = (Real)(!a->law.cut_cells.present || cell_is_fluid(&a->law.cut_cells, c));
    const Real eddy =
        is_fluid * VREMAN_CONSTANT * a->law.h * real_sqrt(minors / real_max(square, REAL_MIN));
    AT(a->eddy, c) = eddy;
    return (Wide)eddy;
}

/* h times the stress between the faces c − step and c of one component. `index` is that of c along
 * `across`. None acts on a wall, where the wall law takes its place. */
INLINE Real subgrid_stress(const SubgridArgs *a, int across, int c, int index) {
    const Grid *g = &a->law.grid;
    const CutCells *s = &a->law.cut_cells;
    const int step = grid_step(g, across), back = grid_step(g, a->axis);
    const View own = a->law.u.along[a->axis], other = a->law.u.along[across];
    const Real rise = AT(own, c) - AT(own, c - step);
    if (across == a->axis)
        return 2 * AT(a->eddy, c - step) * rise;
    const Real eddy = ((AT(a->eddy, c) + AT(a->eddy, c - back)) +
                       (AT(a->eddy, c - step) + AT(a->eddy, c - step - back))) /
                      4;
    const int acts = ((g->periodic >> across & 1) | ((index > 0) & (index < g->n[across]))) &
                     face_is_live(g, s, a->axis, c) & face_is_live(g, s, a->axis, c - step) &
                     (face_aperture(s, across, c) + face_aperture(s, across, c - back) > 0);
    return (Real)acts * eddy * (rise + (AT(other, c) - AT(other, c - back)));
}

/* div ν_t (∇u + ∇uᵀ). In 2D no stress acts across z, whose views must still be some fields. */
KERNEL_BY(subgrid_acceleration, SubgridArgs, TAGS(axis, 3, law.cut_cells.present, 2)) {
    const Grid *g = &a->law.grid;
    const int c = grid_index(g, at);
    Real sum = 0;
    UNROLL
    for (int across = 0; across < 3; across++) {
        const int index = point_along(at, across);
        sum += subgrid_stress(a, across, c + grid_step(g, across), index + 1) -
               subgrid_stress(a, across, c, index);
    }
    AT(a->to, c) = sum / (a->law.h * a->law.h);
}

KERNEL_BRANCHING(subgrid_side_friction, SubgridArgs, TAG(axis, 3)) {
    const WallContact contact = side_contact(&a->law, &a->wall, a->side, a->axis, at);
    AT(a->to, grid_index(&a->law.grid, at)) -=
        contact_stress(contact, contact.area, a->axis, a->rate) / a->law.h;
}

KERNEL_BRANCHING(subgrid_obstacle_friction, SubgridArgs, TAG(axis, 3)) {
    AT(a->to, grid_index(&a->law.grid, at)) -=
        obstacle_friction(&a->law, a->axis, at, a->rate) / a->law.h;
}
