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
    int periodic;                 /* a bit for each axis */
} SurfaceForceArgs;

/* The fraction of a face on which the pressure acts on fluid, and not on the wall. */
INLINE Real surface_free_fraction(const SurfaceForceArgs *a, int axis, int face) {
    return a->is_viscous ? (Real)!point_is_in_wall(&a->stencils[axis], face)
                         : AT(a->cut_cells.aperture.along[axis], face);
}

/* The body force on the fluid around a face that is fixed to the wall. The wall bears all of it. */
INLINE Wide surface_weight(const SurfaceForceArgs *a, int axis, Point at) {
    const int c = grid_index(&a->grid, at), below = c - grid_step(&a->grid, axis);
    const Real here = AT(a->cut_cells.distance, c), there = AT(a->cut_cells.distance, below);
    const Real fluid = real_clamp((1 + here + there) / 2, 0, 1);
    const int source = here > there ? c : below;
    const Real lift =
        a->buoyancy[0] * AT(a->scalar[0], source) + a->buoyancy[1] * AT(a->scalar[1], source);
    if (point_along(at, axis) == 0 && !(a->periodic >> axis & 1))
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
    const WallStencil *k = &a->stencils[axis];
    const Real shear =
        a->is_viscous ? AT(k->diagonal, c) * AT(a->u.along[axis], c) - AT(k->source, c) : 0;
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
    const int conducts = open > 0 && (!a->cut_cells.present || cell_is_fluid(&a->cut_cells, c));
    return (Wide)((conducts ? a->conductance * (ghost - inside) : 0) +
                  open * speed * (speed > 0 ? (ghost + inside) / 2 : inside));
}
