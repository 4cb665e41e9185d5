/* In a sealed region the pressure is defined only up to a constant. Whatever reads the pressure
 * sees the one with a mean of zero over the region's fluid. Reading changes no state, so a run has
 * the same bits however often it is read. */
#ifndef WISP_PHYSICS_SMOKE_NULL_SPACE_H
#define WISP_PHYSICS_SMOKE_NULL_SPACE_H

#include "physics/smoke/sealed_regions.h"

typedef struct {
    Array labels;    /* those of the regions, on the engine */
    Regions regions; /* as they were last found */
    Pool pool;       /* of the regions */
} NullSpace;

/* NULL without obstacles, where the projection itself keeps the mean at zero. */
NullSpace *null_space_create(const Flow *f, Pool *pool);
double null_space_storage(const Scene *scene, const WispGrid *grid); /* the Reals that it takes */

/* The pressure less each sealed region's mean. The result may lie in the last scratch field. */
View null_space_removed(const Flow *f, NullSpace *space, View pressure);

#endif
