/* Conservative transport: advection in flux form, with diffusion, of second order in space and
 * time.
 *
 * All is carried by the velocity at the middle of the step, extrapolated from the last two, which
 * is free of divergence as they are. So a step needs only one projection. */
#ifndef WISP_PHYSICS_ADVECTION_FINITE_VOLUME_H
#define WISP_PHYSICS_ADVECTION_FINITE_VOLUME_H

#include "physics/serialize.h"
#include "physics/smoke/diffusion.h"

enum { FLUXES_VELOCITIES = 3 };

typedef struct {
    Velocity carrier;  /* through the whole of each face, m/s */
    Velocity previous; /* the velocity at the start of the last step */
    double last_dt;    /* 0 before the first */
    Velocity push;     /* what forces and pressure add to the velocity in this step */
    double
        owed[SCALAR_FIELDS]; /* the sum that moving walls have taken from each, and not returned */
} Fluxes;

Fluxes fluxes_create(const Flow *f, Pool *pool);
void fluxes_visit(const Flow *f, Fluxes *x, Visit *v);

/* Sets the carrier from the projected velocity, and clears the push. */
void fluxes_begin(const Flow *f, Fluxes *x, double dt);

/* Both use the spares. The first also decays, and the second leaves the ghosts stale. */
void fluxes_carry_scalars(Flow *f, Fluxes *x, Diffusion *d, double dt);
void fluxes_carry_velocity(Flow *f, const Fluxes *x, Diffusion *d, double dt);

#endif
