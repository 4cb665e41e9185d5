#include "engine/kernel.h"
#include "physics/noise.h"

typedef struct {
    Grid grid;
    int axis;
    View to;
    Real gain;
    int is_bounded;
    View shares; /* at the centres; some field in either case */
    View values;
    Velocity vectors;      /* the velocity, or a potential */
    Vec3 point, direction; /* a wind's velocity is the first */
    Real decay, quadratic; /* 1 − exp(−k dt), and c dt */
    Noise layers[2];
} FieldForceArgs;

INLINE void force_field_add(const FieldForceArgs *a, int c, Real acceleration) {
    const Real mean = (AT(a->shares, c) + AT(a->shares, c - grid_step(&a->grid, a->axis))) / 2;
    const Real share = a->is_bounded ? mean : 1;
    AT(a->to, c) += share > 0 ? a->gain * share * acceleration : 0;
}

KERNEL(force_field_potential, FieldForceArgs) {
    const int c = grid_index(&a->grid, at);
    const Vec3 x = vec3_of((Real)at.i, (Real)at.j, (Real)at.k);
    const Vec3 value = vec3_plus(noise_at(&a->layers[0], x), noise_at(&a->layers[1], x));
    AT(a->vectors.along[0], c) = value.x;
    AT(a->vectors.along[1], c) = value.y;
    AT(a->vectors.along[2], c) = value.z;
}

KERNEL_BY(force_field_curl, FieldForceArgs, TAG(axis, 3)) {
    const int c = grid_index(&a->grid, at);
    force_field_add(a, c, potential_curl(&a->grid, &a->vectors, a->axis, c));
}

/* The change that du/dt = −(k + c |u|) u makes in a step, exactly for either term. u is relative to
 * the wind. The gain is 1/dt. */
KERNEL_BY(force_field_relax, FieldForceArgs, TAGS(axis, 3, grid.is_2d, 2)) {
    const int c = grid_index(&a->grid, at);
    const Vec3 relative = vec3_minus(velocity_at(&a->grid, &a->vectors, a->axis, c), a->point);
    const Real slowing = a->quadratic * vec3_length(relative);
    force_field_add(a, c, -(a->decay + slowing) / (1 + slowing) * vec3_along(relative, a->axis));
}

/* It falls to zero within a cell of the axis. */
KERNEL_BY(force_field_vortex, FieldForceArgs, TAG(axis, 3)) {
    const Vec3 tangent =
        vec3_cross(a->direction, vec3_minus(position_of(&a->grid, a->axis, at), a->point));
    force_field_add(a, grid_index(&a->grid, at),
                    vec3_along(tangent, a->axis) / real_max(vec3_length(tangent), 1));
}

/* Takes the greatest magnitude of the sum, or NaN. */
KERNEL_MAX(force_field_values, FieldForceArgs) {
    const int c = grid_index(&a->grid, at);
    force_field_add(a, c, AT(a->values, c));
    return (Wide)real_abs(AT(a->to, c));
}
