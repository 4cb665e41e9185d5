#include "engine/kernel.h"
#include "physics/staggered.h"

typedef struct {
    Sampling sampling;
    Velocity u;
    Real keep; /* the fraction that decay leaves */
    View to;
} AdvectArgs;

#define ADVECT_TAGS TAGS(sampling.grid.is_2d, 2, sampling.location, LOCATIONS)

INLINE Vec3 advect_velocity(const AdvectArgs *a, Point at) {
    const Grid *g = &a->sampling.grid;
    return velocity_at(g, &a->u, a->sampling.location, grid_index(g, at));
}

/* Semi-Lagrangian: φ̂(x) = φ(x − u dt). */
KERNEL_SAMPLING(advect_trace_back, AdvectArgs, advect_velocity, 0, ADVECT_TAGS) {
    AT(a->to, grid_index(&a->sampling.grid, at)) = a->keep * sample.value;
}

/* Velocity is corrected at most halfway to its bounds. With short steps nothing else damps the
 * flow, and past three quarters of the way, eddies at the grid scale gain energy without limit in
 * 3D. */
INLINE Real advect_limit(const AdvectArgs *a, Real guess, Real bound) {
    return a->sampling.location == AT_CENTERS ? bound : (guess + bound) / 2;
}

/* MacCormack: tracing φ̂ forward again should give φ(x), so half of the difference is φ̂'s own error.
 * The result is clamped to the values of φ around x − u dt.
 * Selle, Fedkiw, Kim, Liu and Rossignac, J. Sci. Comput. 35 (2008). */
KERNEL_SAMPLING(advect_correct, AdvectArgs, advect_velocity, 1, ADVECT_TAGS) {
    const int c = grid_index(&a->sampling.grid, at);
    const Real guess = AT(a->sampling.value.field, c), from = AT(a->sampling.bounds.field, c);
    const Real corrected = guess + (from - sample.value) / 2;
    const Real low = advect_limit(a, guess, sample.low), high = advect_limit(a, guess, sample.high);
    /* In this order NaN passes, where real_clamp would hide a blow-up. */
    AT(a->to, c) = a->keep * real_min(high, real_max(low, corrected));
}
