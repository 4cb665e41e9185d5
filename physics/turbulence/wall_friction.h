/* The wall law on the grid, beside sides and obstacles. For kernels. */
#ifndef WISP_PHYSICS_TURBULENCE_WALL_FRICTION_H
#define WISP_PHYSICS_TURBULENCE_WALL_FRICTION_H

#include "physics/boundary/ghost_side.h"
#include "physics/obstacles/nearest_wall.h"
#include "physics/turbulence/wall_law.h"

typedef struct {
    Grid grid;
    CutCells cut_cells;
    Velocity u;    /* with the ghosts for diffusion */
    View surfaces; /* ObstacleSurface */
    Real h, viscosity;
} WallLaw;

/* Whether the fluid on a face across `axis` moves by itself. */
INLINE int face_is_live(const Grid *g, const CutCells *s, int axis, int face) {
    return !s->present ||
           ((int)(face_aperture(s, axis, face) > 0) &
            (AT(s->distance, face) + AT(s->distance, face - grid_step(g, axis)) > 0));
}

/* The fluid at the first point beside a wall. */
typedef struct {
    Vec3 slip; /* along the wall, and relative to it */
    WallFlow flow;
    Real friction_velocity; /* 0 if the flow is laminar */
    Real area;              /* of the wall that this point has, in faces */
} WallContact;

/* The law reads the second point, since the eddies at the first are not resolved, and it would give
 * too little friction. Kawai and Larsson, Phys. Fluids 24 (2012). Where no eddies join the two, the
 * first limits it. `away` is the direction of the second, which is `rise` higher. */
INLINE WallContact wall_contact(const WallLaw *w, WallContact contact, Vec3 normal, int location,
                                Point at, int away, Real rise) {
    const Grid *g = &w->grid;
    const CutCells *s = &w->cut_cells;
    const int axis = away / 2, index = point_along(direction_moved(at, away), axis);
    const int c = grid_index(g, at), next = c + direction_step(g, away);
    const int is_fluid =
        (g->periodic >> axis & 1 ||
         (index >= (location == axis) && index < grid_length(g, axis))) &&
        (!s->present ||
         (location == AT_CENTERS ? cell_is_fluid(s, next) : face_is_live(g, s, location, next)));
    const Vec3 gain = vec3_minus(velocity_at(g, &w->u, location, is_fluid ? next : c),
                                 velocity_at(g, &w->u, location, c));
    WallFlow outer = contact.flow;
    outer.speed =
        vec3_length(vec3_plus(contact.slip, vec3_moved(gain, normal, -vec3_dot(gain, normal))));
    outer.height += is_fluid ? rise : 0;
    const Real first = friction_velocity(contact.flow), most = (Real)1.4;
    contact.friction_velocity = real_clamp(friction_velocity(outer), first / most, first * most);
    return contact;
}

/* `wall` has the share of each line that is no wall as its weight, and the roughness as its value.
 * The mean of a point and its ghost is the wall's velocity. */
INLINE WallContact side_contact(const WallLaw *w, const GhostSide *wall, int side, int location,
                                Point at) {
    const Grid *g = &w->grid;
    const int c = grid_index(g, at), axis = side / 2;
    const Point line = line_through(at, axis);
    const Real area = 1 - side_weight(g, wall, axis, line);
    const Vec3 twice = vec3_minus(velocity_at(g, &w->u, location, c),
                                  velocity_at(g, &w->u, location, c + direction_step(g, side)));
    const Vec3 slip = vec3_scaled(vec3_with(twice, axis, 0), 1 / (2 * real_max(area, (Real)0.01)));
    const WallContact first = {
        slip, wall_flow(vec3_length(slip), w->h / 2, w->viscosity, side_value(g, wall, axis, line)),
        0, area};
    return wall_contact(w, first, vec3_unit(axis), location, at, side ^ 1, w->h);
}

/* The first point stands for the layer from the wall to half a cell beyond it. */
INLINE WallContact obstacle_contact(const WallLaw *w, NearestWall wall, int location, Point at) {
    const int c = grid_index(&w->grid, at),
              n = AT_AS(ShapeMotion, w->cut_cells.motions, wall.motion).obstacle;
    const Vec3 relative =
        vec3_minus(velocity_at(&w->grid, &w->u, location, c),
                   velocity_at(&w->grid, &w->cut_cells.wall_velocity, location, c));
    const Vec3 normal = wall.surface.normal,
               slip = vec3_moved(relative, normal, -vec3_dot(relative, normal));
    const Real distance = real_max(wall.surface.distance, 0), height = (distance + (Real)0.5) / 2;
    const Real x = real_abs(normal.x), y = real_abs(normal.y), z = real_abs(normal.z);
    const int axis = x >= y && x >= z ? 0 : y >= z ? 1 : 2;
    const Real along = vec3_along(normal, axis);
    const WallContact first = {slip,
                               wall_flow(vec3_length(slip), w->h * height, w->viscosity,
                                         AT_AS(ObstacleSurface, w->surfaces, n).roughness),
                               0, 0};
    return wall_contact(w, first, normal, location, at, 2 * axis + (along > 0),
                        w->h * (distance + real_abs(along) - height));
}

/* One component of the wall's stress on that area, less what viscosity gives by itself; m²/s².
 * `rate` is dt/h, for an implicit step. */
INLINE Real contact_stress(WallContact contact, Real area, int axis, Real rate) {
    const Real u = contact.friction_velocity;
    if (u == 0)
        return 0;
    const Real drag =
        area *
        real_max(u * (u / contact.flow.speed) - contact.flow.viscosity / contact.flow.height, 0);
    return drag / (1 + rate * drag) * vec3_along(contact.slip, axis);
}

/* The stress that the obstacles take from the fluid on a face, times their area there; m²/s². Each
 * blocked direction has the wall's projection on it. */
SUBROUTINE Real obstacle_friction(const WallLaw *w, int axis, Point at, Real rate) {
    const Grid *g = &w->grid;
    const CutCells *s = &w->cut_cells;
    const int c = grid_index(g, at), below = c - grid_step(g, axis);
    if (AT(s->distance, c) > 2 || !face_is_live(g, s, axis, c))
        return 0;
    const NearestWall wall = nearest_wall(s, position_of(g, axis, at));
    if (wall.motion < 0)
        return 0;
    Real area = 0;
    for (int direction = 0; direction < 2 * grid_dimensions(g); direction++)
        if (!face_is_live(g, s, axis, c + direction_step(g, direction)) ||
            (direction / 2 != axis &&
             cell_aperture(g, s, c, direction) + cell_aperture(g, s, below, direction) == 0))
            area += real_max(
                vec3_along(wall.surface.normal, direction / 2) * (Real)(direction % 2 ? -1 : 1), 0);
    if (area == 0)
        return 0;
    return contact_stress(obstacle_contact(w, wall, axis, at), area, axis, rate);
}

#endif
