#ifndef WISP_PHYSICS_FORCES_H
#define WISP_PHYSICS_FORCES_H

#include "physics/flow.h"

/* Accelerates the fluid for dt seconds by vorticity confinement, buoyancy and the uniform force.
 * Takes and leaves the velocity's ghosts stale. */
void flow_add_forces(const Flow *f, double dt);

#endif
