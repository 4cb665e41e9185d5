/* Copies fields to the host, at the cell centres and without ghosts: x fastest, then y, then z,
 * and a vector's three components side by side. */
#ifndef WISP_PHYSICS_READOUT_H
#define WISP_PHYSICS_READOUT_H

#include "physics/flow.h"

/* The Reals of staging to give the calls below. Large fields pass through it in parts. */
int64_t readout_storage(const WispGrid *grid);

void readout_scalar(const Flow *f, Array staging, View field, Real *to);
void readout_velocity(const Flow *f, Array staging, Real *to);
void readout_vorticity(const Flow *f, Array staging, Real *to);

#endif
