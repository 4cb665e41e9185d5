/* The pressure's null space. In a sealed region the pressure is defined only up to a constant, and
 * all output takes the one that makes the region's mean zero. The solver's own pressure is left as
 * it is, so a run has the same bits however often it is read. */
#ifndef WISP_PHYSICS_SMOKE_NULL_SPACE_H
#define WISP_PHYSICS_SMOKE_NULL_SPACE_H

#include "physics/smoke/sealed_regions.h"

typedef struct {
    Array labels;          /* those of the regions, on the engine */
    SealedRegions regions; /* as they were last found */
    int64_t placement;     /* the obstacles' count of placements then */
    Pool pool;             /* of the regions */
} NullSpace;

/* NULL without obstacles, where the projection itself keeps the mean at zero. */
NullSpace *null_space_create(const Domain *d, const Obstacles *o, Pool *pool);
double null_space_storage(const Scene *scene, const WispGrid *grid); /* in Reals */

/* Returns the pressure less each sealed region's mean: either `pressure` itself, or `copy`, which
 * it then fills. */
View null_space_remove(const Domain *d, const Obstacles *o, NullSpace *space, View pressure,
                       View copy);

#endif
