#include "engine/kernel.h"
#include "physics/solids.h"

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
    View positions, readings;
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

enum { PROBE_REALS = 9 }; /* as in WispProbe */

INLINE int probe_index(const GaugeArgs *a, int axis, int index) {
    const int n = a->grid.n[axis];
    return a->periodic >> axis & 1 ? (index + n) % n : int_min(int_max(index, 0), n - 1);
}

INLINE void probe_put(const GaugeArgs *a, int first, Vec3 v) {
    AT(a->readings, first) = v.x;
    AT(a->readings, first + 1) = v.y;
    AT(a->readings, first + 2) = v.z;
}

/* Between the fluid cells around a probe; the velocity between its own faces, so out to the sides.
 */
KERNEL_BRANCHING(gauge_probe, GaugeArgs, NO_TAG) {
    const Vec3 x = vec3_of(AT(a->positions, 3 * at.i), AT(a->positions, 3 * at.i + 1),
                           AT(a->positions, 3 * at.i + 2));
    const Vec3 d = vec3_minus(x, position_of(&a->grid, AT_CENTERS, point_of(0, 0, 0)));
    const Point low = point_of((int)real_floor(d.x), (int)real_floor(d.y), (int)real_floor(d.z));
    Vec3 values = vec3_of(0, 0, 0), curl = values, u = values;
    Real total = 0;
    for (int corner = 0; corner < 1 << grid_dimensions(&a->grid); corner++) {
        Real weight = 1;
        int c = 0;
        FOR_AXES (axis, &a->grid) {
            const Real share = vec3_along(d, axis) - (Real)point_along(low, axis);
            weight *= corner >> axis & 1 ? share : 1 - share;
            c += probe_index(a, axis, point_along(low, axis) + (corner >> axis & 1)) *
                 grid_step(&a->grid, axis);
        }
        weight = !a->solids.present || solids_fluid(&a->solids, c) ? weight : 0;
        values = vec3_moved(values, vec3_of(AT(a->scalar[0], c), AT(a->scalar[1], c), AT(a->p, c)),
                            weight);
        curl = vec3_moved(curl, velocity_curl(&a->grid, &a->u, c), weight);
        total += weight;
    }
    FOR_AXES (axis, &a->grid) {
        const Vec3 shift = vec3_minus(x, position_of(&a->grid, axis, low));
        u = vec3_with(u, axis, sample_field(&a->grid, a->u.along[axis], axis, low, shift).value);
    }
    probe_put(a, PROBE_REALS * at.i, vec3_scaled(values, total > 0 ? 1 / total : 0));
    probe_put(a, PROBE_REALS * at.i + 3, u);
    probe_put(a, PROBE_REALS * at.i + 6, vec3_scaled(curl, total > 0 ? 1 / total : 0));
}
