/* The scene's list of forces: turbulence, wind, drag, vortices and formulas. */
#ifndef WISP_PHYSICS_FORCES_FORCE_FIELDS_H
#define WISP_PHYSICS_FORCES_FORCE_FIELDS_H

#include "physics/field.h"
#include "physics/smoke/coverage.h"

/* Where a force with a shape acts. */
typedef struct {
    Body body;
    Field shares;
    Box cells; /* they are zero elsewhere */
} ForceBound;

/* All zeros if the scene has none. */
typedef struct {
    ForceBound *bounds;    /* for each */
    Velocity acceleration; /* of all together, in the last step */
} ForceFields;

ForceFields force_fields_create(const Domain *d, Pool *pool);
double force_fields_storage(const Scene *scene, const WispGrid *grid); /* in Reals */

/* Sets their mean acceleration from t to t + dt. Those that act everywhere alike also change
 * `impulse`, the velocity that the fluid outside has gained. */
void force_fields_update(const Domain *d, ForceFields *all, VectorField *u, double impulse[3],
                         double t, double dt);

/* Estimates, for the time step, of the greatest wind and the greatest other acceleration. */
double force_fields_greatest_speed(const Domain *d, double t, double span);
double force_fields_greatest_acceleration(const Domain *d, double t, double span);

#endif
