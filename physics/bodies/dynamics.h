/* The motion of free bodies.
 *
 * The fluid's force in a step depends on the body's acceleration a in that step, mostly as −M_a a,
 * where M_a is the added mass. Taking the last step's force F alone is unstable unless the body is
 * heavier than that. So a virtual mass M_v, a little over M_a, stands on both sides:
 *
 *     (M + M_v) a = F + M_v a_last + weight + springs
 *
 * Schwarz, Kempe and Fröhlich, J. Comput. Phys. 281 (2015). */
#ifndef WISP_PHYSICS_BODIES_DYNAMICS_H
#define WISP_PHYSICS_BODIES_DYNAMICS_H

#include "physics/bodies/free_body.h"
#include "physics/scalars.h"
#include "physics/smoke/pressure.h"

/* For the obstacles as they are at t = 0. */
FreeBodies free_bodies_create(const Domain *d, const Obstacles *o, Pool *pool);

/* The longest step that resolves their fall and their springs. */
double free_bodies_time_step(const Domain *d, const Obstacles *o, const FreeBodies *all, double t);

/* Gives each its state at t + dt, from the flow at t. The obstacles have yet to be moved there. */
void free_bodies_advance(const Domain *d, const Obstacles *o, FreeBodies *all, VectorField *u,
                         ScalarList *scalars, Pressure *pressure, double t, double dt);

void free_bodies_serialize(FreeBodies *all, Serializer *s);

#endif
