/* How fast things move, and so how long a step may be. */
#ifndef WISP_PHYSICS_TIME_STEP_H
#define WISP_PHYSICS_TIME_STEP_H

#include "physics/flow.h"

/* Upper bounds for the flow, and for the emitters, sides and obstacles that drive it. */
typedef struct {
    double speed;        /* m/s; NaN after a blow-up */
    double acceleration; /* by buoyancy and the uniform force, m/s² */
} MotionBounds;

/* For the time from t to t + span, if the flow's speed is now at most `speed`. */
MotionBounds motion_bounds(Flow *f, double speed, double t, double span);

/* The longest step in which nothing goes further than `distance`. Infinite if nothing will move. */
double max_time_step(MotionBounds bounds, double distance);

/* The longest step that resolves the buoyancy frequency N. Layers at rest are stable up to N dt
 * = 2. */
double buoyancy_time_step(Flow *f);

/* The longest step in which no obstacle moves over a cell, between t and t + span. */
double obstacle_time_step(const Flow *f, double t, double span);

#endif
