/* The momentum equation, but for the projection: advection, forces and viscosity, of second order
 * in time.
 *
 * Momentum is carried by the velocity at the middle of the step. That is extrapolated from the last
 * two, so it is free of divergence as they are, and a step needs only one projection. */
#ifndef WISP_PHYSICS_ADVECTION_MOMENTUM_H
#define WISP_PHYSICS_ADVECTION_MOMENTUM_H

#include "physics/diagnostics/diagnostics.h"
#include "physics/smoke/body_forces.h"
#include "physics/smoke/diffusion.h"

/* What the step of one component needs. */
typedef struct {
    const Domain *d;
    const Obstacles *o;
    Diffusion *diffusion;
    Forces forces;
    Velocity advecting; /* at the middle of the step, with its ghost cells */
    double dt;
    SpeedBounds speeds; /* of the velocity at its start */
    bool *converged;    /* cleared if a viscous solve stops short */
    double reach; /* the most cells that a trace goes, if it comes near another rank's block */
} MomentumStep;

/* Advances u by step.dt. `previous` is the velocity of `last_dt` ago, or last_dt is 0; it becomes u
 * as that was. The ghosts of u must hold the boundary values of the step's start, while the
 * boundary values themselves are those of its middle. */
void advance_momentum(MomentumStep step, VectorField *u, Velocity *previous, double last_dt);

#endif
