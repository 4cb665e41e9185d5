/* The mass of the fluid that a body must accelerate with itself, as the projection sees it. */
#ifndef WISP_PHYSICS_BODIES_ADDED_MASS_H
#define WISP_PHYSICS_BODIES_ADDED_MASS_H

#include "physics/bodies/free_body.h"
#include "physics/obstacles/obstacles.h"
#include "physics/smoke/pressure.h"

/* Sets its added mass and its area, for the obstacles as they are. That takes a rough solve of the
 * pressure equation for each of its freedoms. */
void added_mass_update(const Domain *d, const Obstacles *o, Pressure *pressure, FreeBody *b);

#endif
