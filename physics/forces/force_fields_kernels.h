#include "engine/kernel.h"
#include "physics/forces/decay.h"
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
    Real decay, quadratic; /* k dt and c dt */
    View decays;           /* the sum of k dt over all winds and drags */
    Noise layers[2];
} FieldForceArgs;

INLINE Real force_field_share(const FieldForceArgs *a, int c) {
    const Real mean = (AT(a->shares, c) + AT(a->shares, c - grid_step(&a->grid, a->axis))) / 2;
    return a->is_bounded ? mean : 1;
}

INLINE void force_field_add(const FieldForceArgs *a, int c, Real acceleration) {
    const Real share = force_field_share(a, c);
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

/* −(k + c |u|) u, where u is relative to the wind. The second term counts as the rate that is exact
 * for it alone. The gain is 1/dt. */
KERNEL_BY(force_field_relax, FieldForceArgs, TAGS(axis, 3, grid.is_2d, 2)) {
    const int c = grid_index(&a->grid, at);
    const Vec3 relative = vec3_minus(velocity_at(&a->grid, &a->vectors, a->axis, c), a->point);
    const Real share = force_field_share(a, c);
    const Real decay =
        share * a->decay + log_of_one_plus(share * a->quadratic * vec3_length(relative));
    AT(a->to, c) -= a->gain * decay * vec3_along(relative, a->axis);
    AT(a->decays, c) += decay;
}

KERNEL(force_field_integrate, FieldForceArgs) {
    const int c = grid_index(&a->grid, at);
    AT(a->to, c) *= mean_of_decay(AT(a->decays, c));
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
