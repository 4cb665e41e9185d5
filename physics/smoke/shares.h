/* A share from 0 to 1 for each point of a box. For kernels and host. */
#ifndef WISP_PHYSICS_SMOKE_SHARES_H
#define WISP_PHYSICS_SMOKE_SHARES_H

#include "engine/grid.h"

typedef struct {
    View values;
    Grid layout; /* only what grid_index reads counts */
} Shares;

INLINE int share_index(const Shares *s, Point at) {
    return grid_index(&s->layout, at);
}

INLINE Real share_at(const Shares *s, Point at) {
    return AT(s->values, share_index(s, at));
}

/* Limits a value to what it can be if `share` of it is `held`, and the rest is from low to high.
 * Doing that again changes nothing. A held value that has overflowed gives NaN, and so is reported.
 */
INLINE Real share_hold(Real value, Real share, Real held, Real low, Real high) {
    const Real rest = 1 - share;
    return real_clamp(value, held + rest * (low - held), held + rest * (high - held));
}

#endif
