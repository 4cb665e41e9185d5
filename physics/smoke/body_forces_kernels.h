#include "engine/kernel.h"
#include "physics/staggered.h"
#include "solvers/multigrid/laplacian.h"

enum { UP = 1, FUSED_SOURCES = 2 };

typedef struct {
    Laplacian A; /* the pressure's */
    View aperture;
    int axis;
    View from, to;
    Real keep; /* of `from`: 1 or 0 */
    Real uniform;
    View p;
    Real courant;               /* dt / h */
    View source[FUSED_SOURCES]; /* each is some finite field, even if its gain is 0 */
    Real gain[FUSED_SOURCES];
    int back;
} ForceArgs;

/* uniform + Σ gain · source, with each source averaged from the centres to the face. */
INLINE Real force_at(const ForceArgs *a, int c) {
    const int below = c - grid_step(&a->A.grid, a->axis);
    Real change = a->uniform;
    UNROLL
    for (int n = 0; n < FUSED_SOURCES; n++)
        change += a->gain[n] * (AT(a->source[n], below) + AT(a->source[n], c)) / 2;
    return change;
}

KERNEL(force_add, ForceArgs) {
    const int c = grid_index(&a->A.grid, at);
    AT(a->to, c) = a->keep * AT(a->from, c) + force_at(a, c);
}

/* It is 0 for a closed face. */
INLINE Real force_mobility(const ForceArgs *a, int c) {
    return a->A.stored ? AT(a->A.weight[a->axis], c) / real_max(AT(a->aperture, c), REAL_MIN) : 1;
}

/* The sum is multiplied by the face's mobility. */
KERNEL_BY(force_add_with_pressure, ForceArgs, TAGS_WITHIN(axis, 3, A.stored, A.cut)) {
    const int c = grid_index(&a->A.grid, at);
    const Real side = laplacian_face_side(&a->A, at, a->axis);
    const Real drop = AT(a->p, c - grid_step(&a->A.grid, a->axis)) - AT(a->p, c);
    const Real mobility = force_mobility(a, c);
    AT(a->to, c) =
        a->keep * AT(a->from, c) +
        mobility * ((a->axis == UP ? force_at(a, c) : a->uniform) + a->courant * side * drop);
}

/* The same for one source alone. */
KERNEL_BY(force_add_source, ForceArgs, TAGS(axis, 3, A.stored, 2)) {
    const int c = grid_index(&a->A.grid, at);
    AT(a->to, c) += force_mobility(a, c) * a->gain[0] *
                    ((AT(a->source[0], c - a->back) + AT(a->source[0], c)) / 2);
}

typedef struct {
    Grid grid;
    Velocity u;
    View vector[3]; /* at the centres: first h ω, and then N × h ω */
    View magnitude; /* |h ω| */
} ConfineArgs;

INLINE void confine_store(const ConfineArgs *a, int c, Vec3 v) {
    AT(a->vector[0], c) = v.x;
    AT(a->vector[1], c) = v.y;
    AT(a->vector[2], c) = v.z;
}

KERNEL_BY(confine_curl, ConfineArgs, TAG(grid.is_2d, 2)) {
    const int c = grid_index(&a->grid, at);
    const Vec3 omega = velocity_curl(&a->grid, &a->u, c);
    confine_store(a, c, omega);
    AT(a->magnitude, c) = vec3_length(omega);
}

INLINE Real confine_gradient(const ConfineArgs *a, int c, int axis) {
    const int step = grid_step(&a->grid, axis);
    return AT(a->magnitude, c + step) - AT(a->magnitude, c - step);
}

/* N = ∇|ω| / |∇|ω||, which points toward the core of the vortex. Where the gradient is only
 * rounding, N fades to zero. Fedkiw, Stam and Jensen, SIGGRAPH 2001. */
KERNEL(confine_force, ConfineArgs) {
    const int c = grid_index(&a->grid, at);
    const Vec3 slope =
        vec3_of(confine_gradient(a, c, 0), confine_gradient(a, c, 1), confine_gradient(a, c, 2));
    const Real length = vec3_length(slope) + (Real)1e-4 * AT(a->magnitude, c);
    const Vec3 omega = vec3_of(AT(a->vector[0], c), AT(a->vector[1], c), AT(a->vector[2], c));
    confine_store(a, c, vec3_cross(vec3_scaled(slope, 1 / real_max(length, REAL_MIN)), omega));
}
