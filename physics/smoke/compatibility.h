/* A region with no open side can take in only as much fluid as it lets out. */
#ifndef WISP_PHYSICS_SMOKE_COMPATIBILITY_H
#define WISP_PHYSICS_SMOKE_COMPATIBILITY_H

#include "physics/flow.h"

typedef struct {
    double rate;  /* the volume that a region is made to gain in a second; 0 if none is */
    double at[3]; /* its middle, m */
} Imbalance;

typedef struct {
    double norm, rest; /* ‖·‖₂ of what was taken out of the residual, and of what is left */
    Imbalance worst;   /* of those that are more than the grid's own error */
} Balance;

/* Takes each sealed region's mean out of the pressure equation's residual, on the host. A part of
 * the residual with a norm below `target` does not count as an imbalance. */
Balance balance_regions(const Flow *f, View residual, double courant, double target);

#endif
