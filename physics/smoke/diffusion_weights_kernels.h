#include "engine/kernel.h"
#include "physics/smoke/conduction.h"
#include "physics/turbulence/wall_friction.h"

typedef struct {
    WallLaw law;      /* its velocity only if is_turbulent */
    int is_turbulent; /* whether walls conduct by the wall law */
    View eddy;
    Real diffusivity, eddy_gain;
    Real resistance; /* of the sublayer */
    View excess;
    Velocity links;
    View diagonal, source, q;
    int axis, side, obstacle;
    GhostSide values; /* of that side, or one part of it */
    int has_wall;
} WeightArgs;

INLINE ObstacleSurface surface_beside(const WeightArgs *a, int c) {
    return AT_AS(ObstacleSurface, a->law.surfaces, AT_AS(int, a->law.cut_cells.nearest, c));
}

/* A surface with a fixed value is placed between the centres as for no slip (wall_conditions.h).
 * Then fluid cells have whole links to each other, and none to small cells. */
KERNEL_BY(weight_of_face, WeightArgs, TAGS(axis, 3, law.cut_cells.present, 2)) {
    const Grid *g = &a->law.grid;
    const CutCells *s = &a->law.cut_cells;
    const int c = grid_index(g, at), below = c - grid_step(g, a->axis);
    Real link = 1;
    if (s->present)
        link = surface_beside(a, c).is_fixed
                   ? (Real)(cell_is_fluid(s, c) && cell_reaches(g, s, c, 2 * a->axis))
                   : insulated_link(g, s, c, 2 * a->axis);
    AT(a->links.along[a->axis], c) =
        link * (a->diffusivity + a->eddy_gain * (AT(a->eddy, c) + AT(a->eddy, below)) / 2);
}

INLINE int side_face_of(const WeightArgs *a, int c) {
    return c + a->side % 2 * grid_step(&a->law.grid, a->side / 2);
}

INLINE Real contact_diffusivity(const WeightArgs *a, WallContact contact) {
    return wall_diffusivity(contact.flow, contact.friction_velocity, a->diffusivity, a->resistance);
}

/* No eddy reaches a side. */
KERNEL_BRANCHING(weight_of_side, WeightArgs, NO_TAG) {
    const Grid *g = &a->law.grid;
    const int c = grid_index(g, at);
    const Real link =
        a->law.cut_cells.present ? insulated_link(g, &a->law.cut_cells, c, a->side) : 1;
    const Real diffusivity =
        a->has_wall
            ? contact_diffusivity(a, side_contact(&a->law, &a->values, a->side, AT_CENTERS, at))
            : a->diffusivity;
    AT(velocity_along(&a->links, a->side / 2), side_face_of(a, c)) = link * diffusivity;
}

INLINE int weight_is_inside(const Grid *g, Point at, int direction) {
    const int axis = direction / 2;
    return g->periodic >> axis & 1 ||
           point_along(at, axis) != direction % 2 * (grid_length(g, axis) - 1);
}

/* Σ 1/θ over the walls that are θ cells from a fluid cell. A small cell only follows the wall. */
INLINE Real wall_conductance(const WeightArgs *a, Point at) {
    const Grid *g = &a->law.grid;
    const CutCells *s = &a->law.cut_cells;
    const int c = grid_index(g, at);
    const Real here = AT(s->distance, c);
    if (here > 2 || !surface_beside(a, c).is_fixed)
        return 0;
    if (here <= 0)
        return 4 * AT(s->volume, c) * a->diffusivity;
    Real sum = 0;
    for (int direction = 0; direction < 2 * grid_dimensions(g); direction++)
        if (weight_is_inside(g, at, direction) && !cell_reaches(g, s, c, direction)) {
            const Real there = real_abs(AT(s->distance, c + direction_step(g, direction)));
            sum += 1 / real_max(here / (here + there), (Real)0.05);
        }
    if (sum == 0 || !a->is_turbulent)
        return sum * a->diffusivity;
    const NearestWall wall = nearest_wall(s, position_of(g, AT_CENTERS, at));
    if (wall.motion < 0)
        return sum * a->diffusivity;
    const WallContact contact = obstacle_contact(&a->law, wall, AT_CENTERS, at);
    const Real turbulent = contact_diffusivity(a, contact) - a->diffusivity;
    return sum * (a->diffusivity + turbulent * here * a->law.h / contact.flow.height);
}

KERNEL_BRANCHING(weight_of_walls, WeightArgs, NO_TAG) {
    const int c = grid_index(&a->law.grid, at);
    const Real conductance = wall_conductance(a, at);
    AT(a->diagonal, c) = conductance;
    AT(a->source, c) = conductance * surface_beside(a, c).value;
}

/* The greatest rate at which a cell's own value decays. A ghost may count its link twice. */
KERNEL_MAX_BY(weight_stiffness, WeightArgs, TAGS(law.grid.is_2d, 2, law.cut_cells.present, 2)) {
    const Grid *g = &a->law.grid;
    const int c = grid_index(g, at);
    Real sum = AT(a->diagonal, c);
    FOR_AXES (axis, g) {
        const Real low = AT(a->links.along[axis], c),
                   high = AT(a->links.along[axis], c + grid_step(g, axis));
        sum += low + high + real_max(low, high);
    }
    return (Wide)(sum / cell_capacity(cell_volume(&a->law.cut_cells, c), AT(a->excess, c)));
}

/* The wall's area in a cell, in faces: what it closes of each face, projected on its normal. */
SUBROUTINE Real wall_area_in(const WeightArgs *a, Point at) {
    const Grid *g = &a->law.grid;
    const Vec3 normal =
        nearest_wall(&a->law.cut_cells, position_of(g, AT_CENTERS, at)).surface.normal;
    Real area = 0;
    for (int direction = 0; direction < 2 * grid_dimensions(g); direction++)
        area += (1 - cell_aperture(g, &a->law.cut_cells, grid_index(g, at), direction)) *
                vec3_along(normal, direction / 2) * (Real)(direction % 2 ? -1 : 1);
    return area;
}

/* Adds one obstacle's flux to the sources, and sums it. A parent takes that of its small cells. */
KERNEL_SUM(weight_obstacle_flux, WeightArgs) {
    const Grid *g = &a->law.grid;
    const CutCells *s = &a->law.cut_cells;
    const int c = grid_index(g, at);
    if (real_abs(AT(s->distance, c) - 1) >= 1 || AT_AS(int, s->nearest, c) != a->obstacle)
        return 0;
    Real area = wall_area_in(a, at);
    for (int direction = 0; direction < 2 * grid_dimensions(g); direction++)
        if (cell_is_parent_of(g, s, c, direction))
            area += wall_area_in(a, direction_moved(at, direction));
    const Real given = a->law.h * area * surface_beside(a, c).flux;
    AT(a->source, c) += given;
    return (Wide)given;
}

/* The same for a part of a side. */
KERNEL_SUM(weight_side_flux, WeightArgs) {
    const Grid *g = &a->law.grid;
    const int c = grid_index(g, at), axis = a->side / 2;
    const Real given = a->law.h * face_aperture(&a->law.cut_cells, axis, side_face_of(a, c)) *
                       side_value(g, &a->values, axis, line_through(at, axis));
    AT(a->source, c) += given;
    return (Wide)given;
}

/* These two sum what a surface with a fixed value conducts into q. */
KERNEL_SUM(conducted_by_obstacle, WeightArgs) {
    const int c = grid_index(&a->law.grid, at);
    if (AT_AS(int, a->law.cut_cells.nearest, c) != a->obstacle)
        return 0;
    return wide_product(AT(a->diagonal, c), surface_beside(a, c).value - AT(a->q, c));
}

KERNEL_SUM(conducted_by_side, WeightArgs) {
    const Grid *g = &a->law.grid;
    const int c = grid_index(g, at), axis = a->side / 2;
    const Point line = line_through(at, axis);
    const View links = velocity_along(&a->links, axis);
    const Real link = links.address ? AT(links, side_face_of(a, c))
                      : a->law.cut_cells.present
                          ? a->diffusivity * insulated_link(g, &a->law.cut_cells, c, a->side)
                          : a->diffusivity;
    return wide_product(link * (1 - side_weight(g, &a->values, axis, line)),
                        side_value(g, &a->values, axis, line) - AT(a->q, c));
}
