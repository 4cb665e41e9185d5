/* The sealed regions of the fluid: the sets of cells that open faces connect to each other, and to
 * no open side. The host finds them. */
#ifndef WISP_PHYSICS_SMOKE_SEALED_REGIONS_H
#define WISP_PHYSICS_SMOKE_SEALED_REGIONS_H

#include "physics/obstacles/obstacles.h"
#include "physics/smoke/region_index.h"

typedef struct {
    RegionIndex index;
    int *labels;  /* 1 + the number of a cell's sealed region; 0 if it is in none */
    int64_t size; /* of the labels */
    int count;
    Box *bounds; /* of each sealed region's cells on this rank */
} SealedRegions;

/* For the obstacles where they are now. After a failure there are no labels and no regions. */
SealedRegions sealed_regions_find(const Domain *d, const Obstacles *o, Pool *pool);

static inline int sealed_region_of(const SealedRegions *regions, Point at) {
    return regions->labels[region_slot(&regions->index, at)];
}

#endif
