#ifndef WISP_PHYSICS_ADVECTION_SEMI_LAGRANGIAN_H
#define WISP_PHYSICS_ADVECTION_SEMI_LAGRANGIAN_H

#include "physics/flow.h"

/* Carries the scalars and the velocity along the velocity for dt seconds, and decays the scalars.
 * Leaves the velocity's ghosts stale. */
void flow_advect(Flow *f, double dt);

#endif
