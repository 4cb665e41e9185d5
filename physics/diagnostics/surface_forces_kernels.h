#include "engine/kernel.h"
#include "physics/obstacles/wrench.h"
#include "physics/turbulence/wall_friction.h"

typedef struct {
    WallLaw law;
    View p;
    WallStencil stencils[3];
    int is_viscous;
    int has_film; /* whether a gap may be too narrow to hold a face that is clear of the walls */
    int obstacle;
    Vec3 pivot, period;
    Real friction; /* ν / h, m/s */
    Vec3 weight;   /* h (the uniform force − the obstacle's acceleration), m²/s² */
    View scalar;
    Vec3 lift; /* h times that one's buoyancy */
} SurfaceForceArgs;

/* The fraction of a face on which the pressure acts on fluid, and not on the wall. A face that is
 * very near the wall counts partly as the wall's. Its friction is a huge coefficient times a tiny
 * slip, and is better known from the forces that it balances. Nor does the sum then jump as a wall
 * passes. */
INLINE Real surface_free_fraction(const SurfaceForceArgs *a, int axis, int face) {
    if (!a->is_viscous)
        return AT(a->law.cut_cells.aperture.along[axis], face);
    const WallStencil *k = &a->stencils[axis];
    return point_is_in_wall(k, face) ? 0 : 2 / real_max(AT(k->diagonal, face), 2);
}

/* The viscous stress that the wall takes from one face, in units of ν/h. */
INLINE Real surface_shear(const SurfaceForceArgs *a, int axis, int c) {
    const WallStencil *k = &a->stencils[axis];
    const View u = a->law.u.along[axis];
    Real from_fluid = 0;
    FOR_DIRECTIONS (direction, &a->law.grid)
        if (AT_AS(int, k->neighbors, c) >> direction & 1)
            from_fluid += AT(u, c + direction_step(&a->law.grid, direction)) - AT(u, c);
    return real_mix(from_fluid, AT(k->diagonal, c) * AT(u, c) - AT(k->source, c),
                    surface_free_fraction(a, axis, c));
}

/* The fluid around a face that is fixed to the wall, which bears all of its body force. */
INLINE Real surface_borne_fluid(const SurfaceForceArgs *a, int axis, Point at) {
    const Grid *g = &a->law.grid;
    const int c = grid_index(g, at);
    const View distance = a->law.cut_cells.distance;
    const Real fluid =
        real_clamp((1 + AT(distance, c) + AT(distance, c - grid_step(g, axis))) / 2, 0, 1);
    return point_along(at, axis) == 0 && !(g->periodic >> axis & 1)
               ? 0
               : fluid - surface_free_fraction(a, axis, c);
}

/* Of a force along an axis, on a cell or its lower face across that axis. */
INLINE Wrench surface_wrench(const SurfaceForceArgs *a, int axis, Point at, Wide force) {
    return wrench_at(lever_to(position_of(&a->law.grid, AT_CENTERS, at), a->pivot, a->period),
                     vec3_unit(axis), force);
}

/* The viscous term is ν ∇²u, whose flux is not the whole stress, and it is taken at a face and not
 * at the wall. Together those leave out the torque ν Σ e × u, over the directions e of the walls.
 */
INLINE Wrench surface_couple(const SurfaceForceArgs *a, int axis, int c) {
    const int neighbors = AT_AS(int, a->stencils[axis].neighbors, c);
    const Vec3 walls = vec3_of((Real)((neighbors & 1) - (neighbors >> 1 & 1)),
                               (Real)((neighbors >> 2 & 1) - (neighbors >> 3 & 1)),
                               (Real)((neighbors >> 4 & 1) - (neighbors >> 5 & 1)));
    return wrench_of(wide_vec3(0, 0, 0),
                     vec3_widened(vec3_cross(walls, vec3_unit(axis)),
                                  wide_product(a->friction, AT(a->law.u.along[axis], c))));
}

/* The momentum that the walls take from one cell: its pressure on the closed parts of its faces,
 * the viscous stress at the walls, and the weight above. */
INLINE Wrench surface_momentum(const SurfaceForceArgs *a, int axis, Point at) {
    const int c = grid_index(&a->law.grid, at);
    if (axis >= grid_dimensions(&a->law.grid))
        return wrench_none();
    const int above = c + grid_step(&a->law.grid, axis);
    const View open = a->law.cut_cells.aperture.along[axis];
    const Real blocked =
        a->has_film ? AT(open, c) - AT(open, above)
                    : surface_free_fraction(a, axis, c) - surface_free_fraction(a, axis, above);
    const Real shear = a->is_viscous ? surface_shear(a, axis, c) : 0;
    const Wide force = wide_product(blocked, AT(a->p, c)) + wide_product(a->friction, shear) +
                       wide_product(surface_borne_fluid(a, axis, at), vec3_along(a->weight, axis));
    return wrench_add(surface_wrench(a, axis, at, force),
                      a->is_viscous ? surface_couple(a, axis, c) : wrench_none());
}

INLINE int surface_is_near(const SurfaceForceArgs *a, Point at) {
    const int c = grid_index(&a->law.grid, at);
    return AT_AS(int, a->law.cut_cells.nearest, c) == a->obstacle &&
           AT(a->law.cut_cells.distance, c) < MAX_WALL_DISTANCE;
}

KERNEL_REDUCE(surface_force, SurfaceForceArgs, Wrench, wrench_none(), wrench_add, NO_TAG) {
    if (!surface_is_near(a, at))
        return wrench_none();
    return wrench_add(wrench_add(surface_momentum(a, 0, at), surface_momentum(a, 1, at)),
                      surface_momentum(a, 2, at));
}

/* The buoyancy of one scalar in the fluid that the wall bears. */
KERNEL_REDUCE(surface_lift, SurfaceForceArgs, Wrench, wrench_none(), wrench_add, NO_TAG) {
    Wrench sum = wrench_none();
    if (!surface_is_near(a, at))
        return sum;
    const View distance = a->law.cut_cells.distance;
    FOR_AXES (axis, &a->law.grid) {
        const int c = grid_index(&a->law.grid, at), below = c - grid_step(&a->law.grid, axis);
        const Real value = AT(a->scalar, AT(distance, c) > AT(distance, below) ? c : below);
        const Real lift = vec3_along(a->lift, axis) * value;
        sum = wrench_add(
            sum, surface_wrench(a, axis, at, wide_product(surface_borne_fluid(a, axis, at), lift)));
    }
    return sum;
}

KERNEL_REDUCE(surface_wall_law, SurfaceForceArgs, Wrench, wrench_none(), wrench_add, NO_TAG) {
    Wrench sum = wrench_none();
    for (int axis = 0; surface_is_near(a, at) && axis < grid_dimensions(&a->law.grid); axis++)
        if (point_along(at, axis) > 0 || a->law.grid.periodic >> axis & 1)
            sum = wrench_add(
                sum, surface_wrench(a, axis, at, (Wide)obstacle_friction(&a->law, axis, at, 0)));
    return sum;
}

typedef struct {
    Grid grid;
    CutCells cut_cells;
    View normal_velocity, temperature;
    Real conductance; /* κ / h, m/s */
    int direction;    /* of the side */
} HeatFluxArgs;

/* The flux into a cell through the side next to it, by conduction and by advection. */
KERNEL_SUM(surface_heat_flux, HeatFluxArgs) {
    const int c = grid_index(&a->grid, at), axis = a->direction / 2, end = a->direction % 2;
    const Real inside = AT(a->temperature, c),
               ghost = AT(a->temperature, c + direction_step(&a->grid, a->direction));
    const Real speed =
        (Real)(1 - 2 * end) * AT(a->normal_velocity, c + end * grid_step(&a->grid, axis));
    const Real open =
        a->cut_cells.present ? cell_aperture(&a->grid, &a->cut_cells, c, a->direction) : 1;
    const Real link = real_min(open, 4 * cell_volume(&a->cut_cells, c)); /* as in diffusion */
    return (Wide)(link * a->conductance * (ghost - inside) +
                  open * speed * (speed > 0 ? (ghost + inside) / 2 : inside));
}
