/* Cut cells: the obstacles as the grid sees them. For kernels and host. Lengths are in cells.
 *
 * A cell is solid if its centre is. A solid cell that still has an open face takes part in the
 * projection. It is merged with its parent, the fluid cell beyond its most open face, and shares
 * that cell's scalars. */
#ifndef WISP_PHYSICS_OBSTACLES_CUT_CELLS_H
#define WISP_PHYSICS_OBSTACLES_CUT_CELLS_H

#include "physics/staggered.h"

#define MAX_WALL_DISTANCE 6 /* larger distances are stored as this */

enum { NO_PARENT = -1 };

typedef struct {
    int present;            /* whether there are any obstacles; if not, the views are empty */
    int count;              /* of the obstacles */
    View motions;           /* ShapeMotion, for each obstacle: its exact shape */
    View distance;          /* Real: from a centre to the nearest obstacle, at most; ≤ 0 inside */
    View nearest;           /* int: the index of that obstacle */
    View parent;            /* int: the direction of a cell's parent, or NO_PARENT */
    Velocity aperture;      /* Real: the open fraction of each face */
    Velocity wall_velocity; /* Real: the obstacle's, on the faces in it and next to it, m/s */
} CutCells;

/* What the fluid does at an obstacle's surface. */
enum { WALL_SLIP, WALL_NO_SLIP, WALL_PERMEABLE };

/* The obstacles in their box, for kernels that work between the grid's points. */
typedef struct {
    Grid grid;
    CutCells cut_cells;
    Vec3 period;   /* cells, or 0 */
    int condition; /* one of the above */
} Walls;

/* A direction is 2·axis + end, with end = 0 downward and 1 upward. */
INLINE int direction_step(const Grid *g, int direction) {
    return (direction % 2 ? 1 : -1) * grid_step(g, direction / 2);
}

INLINE Point direction_moved(Point at, int direction) {
    return point_moved(at, direction / 2, direction % 2 ? 1 : -1);
}

#define FOR_DIRECTIONS(direction, g)                    \
    UNROLL                                              \
    for (int direction = 0; direction < 6; direction++) \
        if (direction / 2 < grid_dimensions(g))

INLINE int cell_is_fluid(const CutCells *s, int c) {
    return AT(s->distance, c) > 0;
}

INLINE int cell_parent(const CutCells *s, int c) {
    return AT_AS(int, s->parent, c);
}

/* The open fraction of a cell's face in that direction. */
INLINE Real cell_aperture(const Grid *g, const CutCells *s, int c, int direction) {
    return AT(velocity_along(&s->aperture, direction / 2),
              c + direction % 2 * grid_step(g, direction / 2));
}

/* Whether the neighbour in that direction is a fluid cell, behind an open face. */
INLINE int cell_reaches(const Grid *g, const CutCells *s, int c, int direction) {
    return cell_aperture(g, s, c, direction) > 0 &&
           cell_is_fluid(s, c + direction_step(g, direction));
}

/* Whether cell c is the parent of its neighbour in that direction. */
INLINE int cell_is_parent_of(const Grid *g, const CutCells *s, int c, int direction) {
    return cell_parent(s, c + direction_step(g, direction)) == (direction ^ 1);
}

/* How the obstacles change the Laplacian's stencil at the points of one field. A wall that is θ
 * cells away replaces the neighbour in its direction. */
typedef struct {
    View neighbors; /* int: a bit for each direction with no wall; or POINT_IN_WALL */
    View diagonal;  /* Real: Σ 1/θ over the walls */
    View source;    /* Real: Σ (the wall's velocity)/θ */
} WallStencil;

enum { POINT_IN_WALL = 1 << 6 };

INLINE int point_is_in_wall(const WallStencil *stencil, int c) {
    return AT_AS(int, stencil->neighbors, c) == POINT_IN_WALL;
}

/* A fresh cell is one that a moving obstacle uncovers or passes over in a step. It takes its values
 * from a donor cell nearby. This is the offset to that donor; it is zero for any other cell. */
typedef struct {
    signed char i, j, k, padding;
} DonorOffset;

enum { MAX_DONOR_OFFSET = 127 };

INLINE Point donor_offset(View donors, int c) {
    const DonorOffset offset = AT_AS(DonorOffset, donors, c);
    return point_of(offset.i, offset.j, offset.k);
}

#endif
