/* The fields at t = 0. */
#ifndef WISP_PHYSICS_INITIAL_CONDITIONS_H
#define WISP_PHYSICS_INITIAL_CONDITIONS_H

#include "physics/scalars.h"

/* Sets the whole box to the scene's initial values, or to those of the frame that it starts from.
 */
void set_initial_conditions(const Domain *d, const Obstacles *o, VectorField *u,
                            ScalarList *scalars);
void set_initial_scalars(const Domain *d, const Obstacles *o, ScalarList *scalars);

#endif
