/* Where a cell's region label is stored. For kernels and host.
 *
 * Only the cells in a box around the obstacles have labels of their own. Any other cell is in the
 * region of the nearest cell in the box, because nothing lies between the two. */
#ifndef WISP_PHYSICS_SMOKE_REGION_INDEX_H
#define WISP_PHYSICS_SMOKE_REGION_INDEX_H

#include "engine/grid.h"

typedef struct {
    Grid grid;
    Box box;
    int first; /* the grid index of slot 0, which is just before the box */
} RegionIndex;

INLINE int region_nearest(const RegionIndex *index, int axis, int along) {
    return int_min(int_max(along, index->box.low[axis]), index->box.high[axis] - 1);
}

INLINE int region_slot(const RegionIndex *index, Point at) {
    const Point nearest = point_of(region_nearest(index, 0, at.i), region_nearest(index, 1, at.j),
                                   region_nearest(index, 2, at.k));
    return grid_index(&index->grid, nearest) - index->first;
}

#endif
