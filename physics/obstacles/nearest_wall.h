/* The nearest surface of any obstacle, from the exact shapes. For kernels. */
#ifndef WISP_PHYSICS_OBSTACLES_NEAREST_WALL_H
#define WISP_PHYSICS_OBSTACLES_NEAREST_WALL_H

#include "physics/obstacles/cut_cells.h"
#include "physics/obstacles/shapes.h"

typedef struct {
    Surface surface;
    int motion; /* its index, or −1 */
} NearestWall;

/* If none is within a cell, the distance is 1 and the normal zero. */
SUBROUTINE NearestWall nearest_wall(const CutCells *s, Vec3 x) {
    NearestWall nearest = {{1, {0, 0, 0}, 0}, -1};
    for (int n = 0; n < s->count; n++) {
        if (!point_is_within(x, AT_AS(ShapeMotion, s->motions, n).low,
                             AT_AS(ShapeMotion, s->motions, n).high))
            continue;
        const GridShape shape = AT_AS(ShapeMotion, s->motions, n).after;
        const Surface own = shape_surface(&shape, x);
        if (own.distance < nearest.surface.distance) {
            nearest.surface = own;
            nearest.motion = n;
        }
    }
    return nearest;
}

INLINE int wall_moves(const CutCells *s, NearestWall wall) {
    return wall.motion >= 0 && AT_AS(ShapeMotion, s->motions, wall.motion).moves;
}

#endif
