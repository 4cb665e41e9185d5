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

/* Velocity is corrected at most halfway to a bound. Short steps damp nothing else, so past three
 * quarters of the way an eddy of the grid's own size gains energy in 3D, without limit. */
INLINE Real advect_limit(const AdvectArgs *a, Real guess, Real bound) {
    return a->sampling.location == AT_CENTERS ? bound : (guess + bound) / 2;
}

/* MacCormack: the value φ̂(x + u dt) should be φ(x), so half of what is missing is φ̂'s own error.
 * The result is held within the bounds of φ round x − u dt.
 * Selle, Fedkiw, Kim, Liu and Rossignac, J. Sci. Comput. 35 (2008). */
KERNEL_SAMPLING(advect_correct, AdvectArgs, advect_velocity, 1, ADVECT_TAGS) {
    const int c = grid_index(&a->sampling.grid, at);
    const Real guess = AT(a->sampling.value.field, c), from = AT(a->sampling.bounds.field, c);
    const Real corrected = guess + (from - sample.value) / 2;
    const Real low = advect_limit(a, guess, sample.low), high = advect_limit(a, guess, sample.high);
    /* In this order NaN passes, where real_clamp would hide a blow-up. */
    AT(a->to, c) = a->keep * real_min(high, real_max(low, corrected));
}
