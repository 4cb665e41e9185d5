#include "engine/kernel.h"
#include "physics/obstacles/cut_cells.h"

typedef struct {
    Grid grid;
    Solids solids;
    Velocity u;
    View p, scalar[2];
    Contact contact[3];
    int is_viscous;
    Real number;      /* of the obstacle */
    Real friction;    /* ν / h, or for heat κ / h, m/s */
    Vec3 weight;      /* h (the force − its acceleration), m²/s² */
    Real buoyancy[2]; /* times h */
    int direction;    /* of a side */
    int periodic;     /* a bit for each axis */
} GaugeArgs;

/* The share of a face on which the pressure pushes fluid. */
INLINE Real gauge_free(const GaugeArgs *a, int axis, int face) {
    return a->is_viscous ? (Real)!contact_is_held(&a->contact[axis], face)
                         : AT(a->solids.open.along[axis], face);
}

/* The fluid around a face that the step does not move rests on the wall, with all its weight. */
INLINE Wide gauge_load(const GaugeArgs *a, int axis, Point at) {
    const int c = grid_index(&a->grid, at), below = c - grid_step(&a->grid, axis);
    const Real here = AT(a->solids.distance, c), there = AT(a->solids.distance, below);
    const Real fluid = real_clamp((1 + here + there) / 2, 0, 1);
    const int source = here > there ? c : below;
    const Real lift =
        a->buoyancy[0] * AT(a->scalar[0], source) + a->buoyancy[1] * AT(a->scalar[1], source);
    if (point_along(at, axis) == 0 && !(a->periodic >> axis & 1))
        return 0;
    return wide_product(fluid - gauge_free(a, axis, c),
                        vec3_along(a->weight, axis) + (axis == 1 ? lift : 0));
}

/* The momentum that the step takes from the fluid: a cell's pressure on the rest of its faces, and
 * the walls' grip. */
INLINE Wide gauge_push(const GaugeArgs *a, int axis, Point at) {
    const int c = grid_index(&a->grid, at);
    if (axis >= grid_dimensions(&a->grid))
        return 0;
    const Real blocked =
        gauge_free(a, axis, c) - gauge_free(a, axis, c + grid_step(&a->grid, axis));
    const Contact *k = &a->contact[axis];
    const Real slip = a->is_viscous ? AT(k->grip, c) * AT(a->u.along[axis], c) - AT(k->pull, c) : 0;
    return wide_product(blocked, AT(a->p, c)) + wide_product(a->friction, slip) +
           gauge_load(a, axis, at);
}

KERNEL_REDUCE(gauge_force, GaugeArgs, WideVec3, wide_vec3(0, 0, 0), wide_vec3_add, NO_TAG) {
    const int c = grid_index(&a->grid, at);
    if (AT(a->solids.owner, c) != a->number)
        return wide_vec3(0, 0, 0);
    return wide_vec3(gauge_push(a, 0, at), gauge_push(a, 1, at), gauge_push(a, 2, at));
}

/* Inward through the side beyond a cell, by conduction and with any inflow. */
KERNEL_SUM(gauge_heat, GaugeArgs) {
    const int c = grid_index(&a->grid, at), axis = a->direction / 2, end = a->direction % 2;
    const Real inside = AT(a->scalar[1], c),
               ghost = AT(a->scalar[1], c + direction_step(&a->grid, a->direction));
    const Real speed =
        (Real)(1 - 2 * end) * AT(velocity_along(&a->u, axis), c + end * grid_step(&a->grid, axis));
    const Real open = a->solids.present ? solids_opening(&a->grid, &a->solids, c, a->direction) : 1;
    const int conducts = open > 0 && (!a->solids.present || solids_fluid(&a->solids, c));
    return (Wide)((conducts ? a->friction * (ghost - inside) : 0) +
                  open * speed * (speed > 0 ? (ghost + inside) / 2 : inside));
}
