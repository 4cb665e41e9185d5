/* Velocity on the staggered (MAC) grid, and its differences. For kernels and host.
 * Component `axis` of cell c lies on the lower face of c across that axis. Lengths are in cells. */
#ifndef WISP_PHYSICS_STAGGERED_H
#define WISP_PHYSICS_STAGGERED_H

#include "engine/grid.h"
#include "engine/vec3.h"

/* Where a field's values lie: on the faces across axis 0, 1 or 2, or at the cell centres. */
enum { AT_CENTERS = 3, LOCATIONS = 4 };

typedef struct {
    View along[3]; /* the last is unused in 2D */
} Velocity;

/* The position of a point of a field, from the box's lowest corner. In 2D, z = 0. */
INLINE Vec3 position_of(const Grid *g, int location, Point at) {
    const Real half_cell = (Real)0.5;
    const Vec3 center = vec3_of((Real)at.i + half_cell, (Real)at.j + half_cell,
                                g->is_2d ? 0 : (Real)at.k + half_cell);
    return vec3_moved(center, vec3_unit(location), -half_cell);
}

/* u->along[axis]. Unlike a variable index, this lets the views stay in registers. */
INLINE View velocity_along(const Velocity *u, int axis) {
    return axis == 0 ? u->along[0] : axis == 1 ? u->along[1] : u->along[2];
}

/* One component at a location of cell c: the mean of its nearest faces. */
INLINE Real velocity_component(const Grid *g, const Velocity *u, int axis, int location, int c) {
    if (axis >= grid_dimensions(g))
        return 0;
    const View v = u->along[axis];
    const int up = grid_step(g, axis);
    if (location == axis)
        return AT(v, c);
    if (location == AT_CENTERS)
        return (AT(v, c) + AT(v, c + up)) / 2;
    const int back = c - grid_step(g, location);
    return ((AT(v, c) + AT(v, c + up)) + (AT(v, back) + AT(v, back + up))) / 4;
}

INLINE Vec3 velocity_at(const Grid *g, const Velocity *u, int location, int c) {
    return vec3_of(velocity_component(g, u, 0, location, c),
                   velocity_component(g, u, 1, location, c),
                   velocity_component(g, u, 2, location, c));
}

INLINE Real velocity_divergence(const Grid *g, const Velocity *u, int c) {
    Real sum = REAL_NEGATIVE_ZERO;
    FOR_AXES (axis, g)
        sum += AT(u->along[axis], c + grid_step(g, axis)) - AT(u->along[axis], c);
    return sum;
}

/* ∂u/∂(axis) at the centre of cell c, by central differences. */
INLINE Vec3 velocity_derivative(const Grid *g, const Velocity *u, int axis, int c) {
    if (axis >= grid_dimensions(g))
        return vec3_of(0, 0, 0);
    const int step = grid_step(g, axis);
    return vec3_scaled(vec3_minus(velocity_at(g, u, AT_CENTERS, c + step),
                                  velocity_at(g, u, AT_CENTERS, c - step)),
                       (Real)0.5);
}

/* ∇ × u, from the derivatives of u along x, y and z. */
INLINE Vec3 curl_of(Vec3 x, Vec3 y, Vec3 z) {
    return vec3_of(y.z - z.y, z.x - x.z, x.y - y.x);
}

INLINE Vec3 velocity_curl(const Grid *g, const Velocity *u, int c) {
    return curl_of(velocity_derivative(g, u, 0, c), velocity_derivative(g, u, 1, c),
                   velocity_derivative(g, u, 2, c));
}

#endif
