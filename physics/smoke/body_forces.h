/* Body forces. Each call adds their effect over dt seconds to the velocity `to`. */
#ifndef WISP_PHYSICS_SMOKE_BODY_FORCES_H
#define WISP_PHYSICS_SMOKE_BODY_FORCES_H

#include "physics/scalars.h"

/* ε h (N × ω), which restores eddies that advection has smoothed. `to` may be u itself. */
void add_vorticity_confinement(const Domain *d, VectorField *u, VectorField *to, double dt);

/* Buoyancy, and the scene's uniform force at time t. */
void add_body_forces(const Domain *d, ScalarList *scalars, VectorField *to, double t, double dt);

/* Whether the scene has either of those two. */
bool scene_has_body_forces(const Scene *scene);

#endif
