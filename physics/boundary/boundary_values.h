/* The values that the scene gives the fields on the sides of the box. */
#ifndef WISP_PHYSICS_BOUNDARY_BOUNDARY_VALUES_H
#define WISP_PHYSICS_BOUNDARY_BOUNDARY_VALUES_H

#include "physics/flow.h"

void sides_init(Flow *f, Pool *pool); /* at t = 0 */
void sides_update(Flow *f, double t);

/* To the middle of a step, with their drifts over it. */
void sides_span(Flow *f, double t, double dt);

/* The greatest magnitude of a field on any side: now, or if it changes, at t or now. */
double sides_greatest(const Flow *f, int holds, double t);

#endif
