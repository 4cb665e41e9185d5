/* How fast things move, and so how long a step may be. */
#ifndef WISP_PHYSICS_TIME_STEP_H
#define WISP_PHYSICS_TIME_STEP_H

#include "physics/world.h"

/* Bounds on the flow, and on the emitters, sides and obstacles that drive it. */
typedef struct {
    double speed;        /* m/s; NaN after a blow-up */
    double acceleration; /* by buoyancy and the force, m/s² */
} Pace;

/* For the `ahead` seconds from t, when the flow's speed is at most `speed`. */
Pace world_pace(const World *w, double speed, double t, double ahead);

/* The longest step in which nothing goes further than `distance`. Infinite if nothing will move. */
double pace_longest_step(Pace pace, double distance);

#endif
