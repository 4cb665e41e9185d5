#include "engine/kernel.h"
#include "physics/staggered.h"

enum { MAX_FORCE_SOURCES = 2 };

typedef struct {
    Grid grid;
    int axis;
    View u; /* the component along the axis */
    Real uniform;
    int sources; /* how many of those below are set */
    View source[MAX_FORCE_SOURCES];
    Real gain[MAX_FORCE_SOURCES];
} ForceArgs;

/* u += uniform + Σ gain · source, with each source averaged from the centres to the face. */
KERNEL_BY(force_add, ForceArgs, TAG(sources, MAX_FORCE_SOURCES + 1)) {
    const int c = grid_index(&a->grid, at), below = c - grid_step(&a->grid, a->axis);
    Real change = a->uniform;
    UNROLL
    for (int n = 0; n < MAX_FORCE_SOURCES; n++)
        if (n < a->sources)
            change += a->gain[n] * (AT(a->source[n], below) + AT(a->source[n], c)) / 2;
    AT(a->u, c) += change;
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
