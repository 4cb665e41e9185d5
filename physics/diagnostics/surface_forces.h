/* Integrals over surfaces: the force on each obstacle, and the heat flux through a side. Each call
 * waits for the engine. */
#ifndef WISP_PHYSICS_DIAGNOSTICS_SURFACE_FORCES_H
#define WISP_PHYSICS_DIAGNOSTICS_SURFACE_FORCES_H

#include "physics/obstacles/obstacles.h"
#include "physics/scalars.h"

/* The force of pressure and friction on one obstacle at time t, and its torque about the pivot, per
 * unit of fluid density. */
void surface_wrench_on(const Domain *d, const Obstacles *o, VectorField *u, ScalarList *scalars,
                       View pressure, double t, int obstacle, double wrench[TWIST]);

/* force = factor times the WideVec3 in `sum`. */
void force_download(Engine *e, double force[3], Scalar sum, double factor);

/* The mean flux in through a side, K m/s; or NaN if the scene gives that side no temperature. */
double side_heat_flux(const Domain *d, const Obstacles *o, VectorField *u,
                      CarriedScalar *temperature, int axis, int end);

#endif
