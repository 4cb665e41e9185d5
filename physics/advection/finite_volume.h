/* Conservative transport: finite-volume advection and diffusion, of second order in space and time.
 *
 * Everything is advected by the velocity at the middle of the step. That is extrapolated from the
 * last two, so it is free of divergence as they are, and a step needs only one projection. */
#ifndef WISP_PHYSICS_ADVECTION_FINITE_VOLUME_H
#define WISP_PHYSICS_ADVECTION_FINITE_VOLUME_H

#include "physics/smoke/diffusion.h"

enum { FINITE_VOLUME_VELOCITIES = 3 };

typedef struct {
    Velocity advecting; /* the mean velocity through the whole of each face, m/s */
    Velocity previous;  /* the velocity at the start of the last step */
    double last_dt;     /* 0 before the first step */
    Velocity forcing;   /* what forces and pressure add to the velocity in this step, m/s */
    double mass_deficit[SCALAR_FIELDS]; /* of each scalar's sum, left by the mass fixer */
} FiniteVolume;

FiniteVolume finite_volume_create(const Domain *d, Pool *pool);
void finite_volume_serialize(const Domain *d, FiniteVolume *fv, Serializer *s);

/* Sets the advecting velocity from the projected u, and clears the forcing. */
void finite_volume_begin(const Domain *d, const Obstacles *o, FiniteVolume *fv, VectorField *u,
                         double dt);

/* Advects, diffuses and decays the scalars. */
void finite_volume_step_scalars(const Domain *d, const Obstacles *o, FiniteVolume *fv,
                                Diffusion *diffusion, ScalarList *scalars, double dt);

/* Advects and diffuses u, and adds the forcing. Returns whether its diffusion solves converged. */
bool finite_volume_step_velocity(const Domain *d, const Obstacles *o, const FiniteVolume *fv,
                                 Diffusion *diffusion, VectorField *u, double dt);

#endif
