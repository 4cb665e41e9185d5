/* The accelerations of the fluid. Each adds its effect over dt seconds to `to`. */
#ifndef WISP_PHYSICS_SMOKE_BODY_FORCES_H
#define WISP_PHYSICS_SMOKE_BODY_FORCES_H

#include "physics/flow.h"

/* Vorticity confinement. It takes the velocity with stale ghosts, and uses the spares. */
void flow_confine(const Flow *f, Velocity to, double dt);

/* Buoyancy, and the uniform force as it is at t. */
void flow_accelerate(const Flow *f, Velocity to, double t, double dt);

bool scene_has_forces(const Scene *scene); /* of those two */

#endif
