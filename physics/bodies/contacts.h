/* Stops free bodies at the sides and at other obstacles, with no friction and no bounce. */
#ifndef WISP_PHYSICS_BODIES_CONTACTS_H
#define WISP_PHYSICS_BODIES_CONTACTS_H

#include "physics/bodies/free_body.h"
#include "physics/obstacles/obstacles.h"

/* Sets each body's `is_through`, from their places at t = 0. */
void contacts_find_overlaps(const Domain *d, const Obstacles *o, FreeBodies *all);

/* Corrects their `step` and `twist` for the step that ends at time t, and sets their clearance and
 * `squeezes`. */
void contacts_resolve(const Domain *d, const Obstacles *o, FreeBodies *all, double t);

#endif
