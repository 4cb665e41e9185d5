/* The shape in which a fan holds its velocity.
 *
 * A fan that is thinner than two cells would hold the flow through it, and not the flow along it.
 * Its jet would then contract and speed up, as a propeller's does, by an amount that depends on the
 * step. One that lies flat on a wall would have no room to breathe. So such a box or cylinder is
 * deepened along the flow. */
#ifndef WISP_PHYSICS_SMOKE_NOZZLE_H
#define WISP_PHYSICS_SMOKE_NOZZLE_H

#include "physics/obstacles/body.h"

/* From the emitter's own body, whose storage it shares. */
Body nozzle_of(const Domain *d, const Emitter *fan, Body body);

#endif
