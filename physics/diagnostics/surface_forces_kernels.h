#include "engine/kernel.h"
#include "physics/obstacles/cut_cells.h"
#include "physics/scene_enums.h"

typedef struct {
    Grid grid;
    CutCells cut_cells;
    Velocity u;
    View p, scalar[SCALAR_FIELDS];
    WallStencil stencils[3];
    int is_viscous;
    int obstacle;
    Real friction; /* ν / h, m/s */
    Vec3 weight;   /* h (the uniform force − the obstacle's acceleration), m²/s² */
    Real buoyancy[SCALAR_FIELDS]; /* times h */
} SurfaceForceArgs;

/* The fraction of a face on which the pressure acts on fluid, and not on the wall. A face that is
 * very near the wall counts partly as the wall's. Its friction is a huge coefficient times a tiny
 * slip, and is better known from the forces that it balances. Nor does the sum then jump as a wall
 * passes. */
INLINE Real surface_free_fraction(const SurfaceForceArgs *a, int axis, int face) {
    if (!a->is_viscous)
        return AT(a->cut_cells.aperture.along[axis], face);
    const WallStencil *k = &a->stencils[axis];
    return point_is_in_wall(k, face) ? 0 : 2 / real_max(AT(k->diagonal, face), 2);
}

/* The viscous stress that the wall takes from one face, in units of ν/h. */
INLINE Real surface_shear(const SurfaceForceArgs *a, int axis, int c) {
    const WallStencil *k = &a->stencils[axis];
    const View u = a->u.along[axis];
    Real from_fluid = 0;
    FOR_DIRECTIONS (direction, &a->grid)
        if (AT_AS(int, k->neighbors, c) >> direction & 1)
            from_fluid += AT(u, c + direction_step(&a->grid, direction)) - AT(u, c);
    return real_mix(from_fluid, AT(k->diagonal, c) * AT(u, c) - AT(k->source, c),
                    surface_free_fraction(a, axis, c));
}

/* The body force on the fluid around a face that is fixed to the wall. The wall bears all of it. */
INLINE Wide surface_weight(const SurfaceForceArgs *a, int axis, Point at) {
    const int c = grid_index(&a->grid, at), below = c - grid_step(&a->grid, axis);
    const Real here = AT(a->cut_cells.distance, c), there = AT(a->cut_cells.distance, below);
    const Real fluid = real_clamp((1 + here + there) / 2, 0, 1);
    const int source = here > there ? c : below;
    Real lift = 0;
    UNROLL
    for (int n = 0; n < SCALAR_FIELDS; n++)
        if (a->buoyancy[n] != 0)
            lift += a->buoyancy[n] * AT(a->scalar[n], source);
    if (point_along(at, axis) == 0 && !(a->grid.periodic >> axis & 1))
        return 0;
    return wide_product(fluid - surface_free_fraction(a, axis, c),
                        vec3_along(a->weight, axis) + (axis == 1 ? lift : 0));
}

/* The momentum that the walls take from one cell: its pressure on the closed parts of its faces,
 * the viscous stress at the walls, and the weight above. */
INLINE Wide surface_momentum(const SurfaceForceArgs *a, int axis, Point at) {
    const int c = grid_index(&a->grid, at);
    if (axis >= grid_dimensions(&a->grid))
        return 0;
    const Real blocked = surface_free_fraction(a, axis, c) -
                         surface_free_fraction(a, axis, c + grid_step(&a->grid, axis));
    const Real shear = a->is_viscous ? surface_shear(a, axis, c) : 0;
    return wide_product(blocked, AT(a->p, c)) + wide_product(a->friction, shear) +
           surface_weight(a, axis, at);
}

KERNEL_REDUCE(surface_force, SurfaceForceArgs, WideVec3, wide_vec3(0, 0, 0), wide_vec3_add,
              NO_TAG) {
    if (AT_AS(int, a->cut_cells.nearest, grid_index(&a->grid, at)) != a->obstacle)
        return wide_vec3(0, 0, 0);
    return wide_vec3(surface_momentum(a, 0, at), surface_momentum(a, 1, at),
                     surface_momentum(a, 2, at));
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
