/* Fuel that is at its ignition temperature or above burns into heat, smoke and volume. */
#ifndef WISP_PHYSICS_SMOKE_COMBUSTION_H
#define WISP_PHYSICS_SMOKE_COMBUSTION_H

#include "physics/smoke/volume_source.h"

/* For dt seconds, by the exact exponential. The volume goes into `source`, if that has a rate. Its
 * sum goes into `volumes`, the terms of a budget, unless that is NULL. */
void combustion_burn(const Domain *d, const Obstacles *o, ScalarList *scalars, VolumeSource *source,
                     double *volumes, double dt);

/* Turns a copy of the fuel into the flame, which is the rate of burning. */
void combustion_make_flame(const Domain *d, const ScalarList *scalars, View values);
double combustion_total_flame(const Domain *d, const Obstacles *o, const ScalarList *scalars);

/* A bound on the buoyancy that the fuel can add within `span` seconds, m/s². */
double combustion_greatest_buoyancy(const Domain *d, const Obstacles *o, ScalarList *scalars,
                                    double span);

#endif
