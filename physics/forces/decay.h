/* The exact step of du/dt = a − k u. For kernels and host. */
#ifndef WISP_PHYSICS_FORCES_DECAY_H
#define WISP_PHYSICS_FORCES_DECAY_H

#include "engine/real.h"

/* Below this a Padé approximant is more accurate than the function's own rounding. */
#define DECAY_SMALL (REAL_EPSILON > (Real)1e-10 ? (Real)0.05 : (Real)1e-3)

/* (1 − exp(−x))/x: the mean acceleration of a step with x = k dt, over that at its start. */
INLINE Real mean_of_decay(Real x) {
    return x < DECAY_SMALL ? 1 / (1 + x / 2 + x * x / 12)
                           : (1 - real_exp(-x)) / real_max(x, DECAY_SMALL);
}

INLINE Real log_of_one_plus(Real x) {
    return x < DECAY_SMALL ? x * (6 + x) / (6 + 4 * x) : real_log(1 + x);
}

#endif
