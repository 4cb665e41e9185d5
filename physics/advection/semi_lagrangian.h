/* Semi-Lagrangian advection, plain or with MacCormack's correction. It is stable at any step. */
#ifndef WISP_PHYSICS_ADVECTION_SEMI_LAGRANGIAN_H
#define WISP_PHYSICS_ADVECTION_SEMI_LAGRANGIAN_H

#include "physics/obstacles/obstacles.h"
#include "physics/scalars.h"

/* Advects the scalars and u itself along u for dt seconds, and decays the scalars. */
void semi_lagrangian_advect(const Domain *d, const Obstacles *o, VectorField *u,
                            ScalarList *scalars, double dt);

#endif
