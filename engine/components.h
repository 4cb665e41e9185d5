/* Connected components of a distributed grid, from those that each rank has found in its block. */
#ifndef WISP_ENGINE_COMPONENTS_H
#define WISP_ENGINE_COMPONENTS_H

#include "engine/halo.h"

/* The label of a cell on the lower (end = 0) or the upper side of this rank's block; or −1 if it is
 * not connected to the cell beyond that side. */
typedef int SideLabel(const void *self, Point cell, int axis, int end);

/* Collective. Each rank has labels from 0 to *count, where 0 is one component on all ranks. Returns
 * for each its label in the whole grid, and sets *count to the greatest of those. Label 0 stays 0.
 * The result belongs to the pool, and is NULL after a failure. */
const int *components_join(Engine *e, Pool *pool, const Grid *g, int *count, SideLabel *label,
                           const void *self);

#endif
