#include "engine/kernel.h"
#include "physics/staggered.h"

typedef struct {
    Sampling sampling;
    Velocity u;
    Real keep; /* what decay leaves */
    View to;
} AdvectArgs;

#define ADVECT_TAGS TAGS(sampling.grid.flat, 2, sampling.location, LOCATIONS)

INLINE Vec3 advect_velocity(const AdvectArgs *a, Point at) {
    const Grid *g = &a->sampling.grid;
    return velocity_at(g, &a->u, a->sampling.location, grid_index(g, at));
}

/* Semi-Lagrangian: φ̂(x) = φ(x − u dt). */
KERNEL_SAMPLING(advect_trace_back, AdvectArgs, advect_velocity, 0, ADVECT_TAGS) {
    AT(a->to, grid_index(&a->sampling.grid, at)) = a->keep * sample.value;
}

/* MacCormack: the value φ̂(x + u dt) should be φ(x), so half of what is missing is φ̂'s own error.
 * The result is held within the bounds of φ round x − u dt, which keeps it stable.
 * Selle, Fedkiw, Kim, Liu and Rossignac, J. Sci. Comput. 35 (2008). */
KERNEL_SAMPLING(advect_correct, AdvectArgs, advect_velocity, 1, ADVECT_TAGS) {
    const int c = grid_index(&a->sampling.grid, at);
    const View guess = a->sampling.value.field, from = a->sampling.bounds.field;
    const Real corrected = AT(guess, c) + (AT(from, c) - sample.value) / 2;
    /* In this order NaN passes, where real_clamp would hide a blow-up. */
    AT(a->to, c) = a->keep * real_min(sample.high, real_max(sample.low, corrected));
}
