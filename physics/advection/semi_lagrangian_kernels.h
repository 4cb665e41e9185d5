#include "engine/kernel.h"
#include "physics/staggered.h"

typedef struct {
    Sampling sampling;
    Velocity u;
    View from; /* the field φ that is traced */
    View base, to;
} AdvectArgs;

#define ADVECT_TAGS TAGS(sampling.grid.is_2d, 2, sampling.location, 3)

INLINE Vec3 advect_velocity(const AdvectArgs *a, Point at) {
    const Grid *g = &a->sampling.grid;
    return velocity_at(g, &a->u, a->sampling.location, grid_index(g, at));
}

/* Semi-Lagrangian: φ̂(x) = φ(x − u dt). */
KERNEL_SAMPLING(advect_trace_back, AdvectArgs, advect_velocity, ADVECT_TAGS) {
    AT(a->to, grid_index(&a->sampling.grid, at)) = sample;
}

/* base + φ̂ − φ, where φ̂ is the sampling's field. */
KERNEL(advect_add_change, AdvectArgs) {
    const int c = grid_index(&a->sampling.grid, at);
    AT(a->to, c) = AT(a->base, c) + (AT(a->sampling.field, c) - AT(a->from, c));
}

/* A trace takes the velocity at the point itself, where a flux takes it on either side. Only the
 * latter conserves kinetic energy, so this adds the difference, −dt Σ δw δ²φ / 4h. Along φ's own
 * axis, φ stands in for the velocity w. */
INLINE Real advect_skew_term(const AdvectArgs *a, int c) {
    const Grid *g = &a->sampling.grid;
    const View phi = a->sampling.field;
    const int own = a->sampling.location, back = grid_step(g, own);
    Real sum = REAL_NEGATIVE_ZERO;
    FOR_AXES (axis, g) {
        const int step = grid_step(g, axis);
        const View w = a->u.along[axis];
        const Real below = AT(phi, c - step), above = AT(phi, c + step);
        const Real stretch =
            axis == own
                ? above - below
                : ((AT(w, c + step) + AT(w, c + step - back)) - (AT(w, c) + AT(w, c - back))) / 2;
        sum += stretch * (below + above - 2 * AT(phi, c));
    }
    return sum * (a->sampling.gain * (Real)-0.25);
}

/* MacCormack: tracing φ̂ forward again should give φ(x), so half of the difference is φ̂'s own error.
 * Selle, Fedkiw, Kim, Liu and Rossignac, J. Sci. Comput. 35 (2008).
 *
 * φ̂ is corrected at most halfway to its neighbours' values, so it makes no new extreme, and eddies
 * at the scale of the grid are damped. The result is base + φ̂ − φ. */
KERNEL_SAMPLING(advect_correct, AdvectArgs, advect_velocity, ADVECT_TAGS) {
    const int c = grid_index(&a->sampling.grid, at);
    const Real guess = AT(a->sampling.field, c), from = AT(a->from, c);
    const Real corrected = guess + (from - sample) / 2 + advect_skew_term(a, c);
    Real least = guess, most = guess;
    FOR_AXES (axis, &a->sampling.grid) {
        const int step = grid_step(&a->sampling.grid, axis);
        const Real below = AT(a->sampling.field, c - step), above = AT(a->sampling.field, c + step);
        least = real_min(least, real_min(below, above));
        most = real_max(most, real_max(below, above));
    }
    const Real low = (guess + least) / 2, high = (guess + most) / 2;
    /* In this order NaN passes, where real_clamp would hide a blow-up. */
    AT(a->to, c) = AT(a->base, c) + (real_min(high, real_max(low, corrected)) - from);
}

/* Turns a change into base + change/2. */
KERNEL(advect_go_halfway, AdvectArgs) {
    const int c = grid_index(&a->sampling.grid, at);
    AT(a->to, c) = AT(a->base, c) + AT(a->to, c) / 2;
}

/* to += from − base */
KERNEL(advect_add_difference, AdvectArgs) {
    const int c = grid_index(&a->sampling.grid, at);
    AT(a->to, c) += AT(a->from, c) - AT(a->base, c);
}
