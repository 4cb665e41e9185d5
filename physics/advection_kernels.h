#include "engine/kernel.h"
#include "physics/sample.h"

typedef struct {
    Grid grid;
    int location;
    Velocity u;
    Real courant; /* dt / h */
    Real keep;    /* what decay leaves */
    Vec3 period;  /* cells, or 0 */
    View from, guess, to;
} AdvectArgs;

#define ADVECT_TAGS TAGS(grid.flat, 2, location, LOCATIONS)

/* The field one step's travel upstream (direction = −1) or downstream (+1) of a point. */
INLINE Sample advect_trace(const AdvectArgs *a, View field, Point at, Real direction, int wraps) {
    const Vec3 u = velocity_at(&a->grid, &a->u, a->location, grid_index(&a->grid, at));
    Vec3 shift = vec3_scaled(u, direction * a->courant);
    if (wraps)
        shift = vec3_of(wrapped(at.i, shift.x, a->period.x), wrapped(at.j, shift.y, a->period.y),
                        wrapped(at.k, shift.z, a->period.z));
    return sample_field(&a->grid, field, a->location, at, shift);
}

/* Semi-Lagrangian: φ̂(x) = φ(x − u dt). */
INLINE void advect_back(const AdvectArgs *a, Point at, int wraps) {
    AT(a->to, grid_index(&a->grid, at)) = a->keep * advect_trace(a, a->from, at, -1, wraps).value;
}

/* MacCormack: carrying φ̂ back again should give φ, so half of what is missing is φ̂'s own error.
 * The result is held within the values that φ̂ was made from, which keeps it stable and bounded.
 * Selle, Fedkiw, Kim, Liu and Rossignac, J. Sci. Comput. 35 (2008). */
INLINE void advect_again(const AdvectArgs *a, Point at, int wraps) {
    const int c = grid_index(&a->grid, at);
    const Sample upstream = advect_trace(a, a->from, at, -1, wraps);
    const Real missing = AT(a->from, c) - advect_trace(a, a->guess, at, 1, wraps).value;
    const Real corrected = AT(a->guess, c) + missing / 2;
    /* In this order NaN passes, where real_clamp would hide a blow-up. */
    AT(a->to, c) = a->keep * real_min(upstream.high, real_max(upstream.low, corrected));
}

KERNEL_BY(advect_trace_back, AdvectArgs, ADVECT_TAGS) {
    advect_back(a, at, 0);
}

KERNEL_BY(advect_correct, AdvectArgs, ADVECT_TAGS) {
    advect_again(a, at, 0);
}

KERNEL_BY(advect_trace_back_wrapped, AdvectArgs, ADVECT_TAGS) {
    advect_back(a, at, 1);
}

KERNEL_BY(advect_correct_wrapped, AdvectArgs, ADVECT_TAGS) {
    advect_again(a, at, 1);
}
