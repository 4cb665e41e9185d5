/* Momentum by tracing, plain or with MacCormack's correction. It is stable at any step.
 *
 * With a the change that a parcel feels in the step, and A the trace, the change by advection is
 * A(u + a/2) − (u + a/2). Tracing u alone would be of first order, and a vortex would fade. */
#ifndef WISP_PHYSICS_ADVECTION_SEMI_LAGRANGIAN_H
#define WISP_PHYSICS_ADVECTION_SEMI_LAGRANGIAN_H

#include "physics/advection/momentum.h"

/* Both return one component after the step, in a scratch field.
 *
 * Without viscosity the result has yet to feel the pressure. If no scratch is left for the last
 * component, it replaces that component of the advecting velocity. */
View semi_lagrangian_step(const MomentumStep *step, const Field *u);
View semi_lagrangian_viscous_step(const MomentumStep *step, Field *u);

#endif
