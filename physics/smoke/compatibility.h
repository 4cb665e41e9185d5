/* The compatibility condition of the pressure equation: a region with no open side must let out as
 * much fluid as it takes in, or the equation has no solution. */
#ifndef WISP_PHYSICS_SMOKE_COMPATIBILITY_H
#define WISP_PHYSICS_SMOKE_COMPATIBILITY_H

#include "physics/obstacles/obstacles.h"

/* A sealed region that the scene forces to fill or to empty. */
typedef struct {
    double rate;  /* the volume that it would gain in a second; 0 if there is no such region */
    double at[3]; /* its centroid, m */
} Imbalance;

typedef struct {
    double removed, remaining; /* the 2-norms of those two parts of the residual */
    Imbalance worst;           /* among those that are more than discretisation error */
} Compatibility;

/* Subtracts each sealed region's mean from the pressure equation's residual, on the host. A part of
 * the residual whose norm is below `target` does not count as an imbalance. */
Compatibility enforce_compatibility(const Domain *d, const Obstacles *o, View residual,
                                    double courant, double target);

#endif
