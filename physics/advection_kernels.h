#include "engine/kernel.h"
#include "physics/sample.h"

typedef struct {
    Grid grid;
    int location;
    Velocity u;
    Real courant; /* dt / h */
    Real keep;    /* what decay leaves */
    View from, guess, to;
} AdvectArgs;

#define ADVECT_TAGS TAGS(grid.flat, 2, location, LOCATIONS)

/* The field one step's travel upstream (direction = −1) or downstream (+1) of a point. */
INLINE Sample advect_trace(const AdvectArgs *a, View field, Point at, Real direction) {
    const Vec3 u = velocity_at(&a->grid, &a->u, a->location, grid_index(&a->grid, at));
    return sample_field(&a->grid, field, a->location, at, vec3_scaled(u, direction * a->courant));
}

/* Semi-Lagrangian: φ̂(x) = φ(x − u dt). */
KERNEL_BY(advect_trace_back, AdvectArgs, ADVECT_TAGS) {
    AT(a->to, grid_index(&a->grid, at)) = a->keep * advect_trace(a, a->from, at, -1).value;
}

/* MacCormack: carrying φ̂ back again should give φ, so half of what is missing is φ̂'s own error.
 * The result is held within the values that φ̂ was made from, which keeps it stable and bounded.
 * Selle, Fedkiw, Kim, Liu and Rossignac, J. Sci. Comput. 35 (2008). */
KERNEL_BY(advect_correct, AdvectArgs, ADVECT_TAGS) {
    const int c = grid_index(&a->grid, at);
    const Sample upstream = advect_trace(a, a->from, at, -1);
    const Real missing = AT(a->from, c) - advect_trace(a, a->guess, at, 1).value;
    const Real corrected = AT(a->guess, c) + missing / 2;
    /* In this order NaN passes, where real_clamp would hide a blow-up. */
    AT(a->to, c) = a->keep * real_min(upstream.high, real_max(upstream.low, corrected));
}
