/* Cut cells: the obstacles as the grid sees them. For kernels and host. Lengths are in cells.
 *
 * A cell is solid if its centre is. A solid cell that still has an open face is a small cell: it
 * has a volume, a pressure and scalars of its own. Its parent is the fluid cell beyond its most
 * open face. Every other solid cell is closed. */
#ifndef WISP_PHYSICS_OBSTACLES_CUT_CELLS_H
#define WISP_PHYSICS_OBSTACLES_CUT_CELLS_H

#include "physics/staggered.h"

#define MAX_WALL_DISTANCE 6 /* larger distances are stored as this */

enum { NO_PARENT = -1 };

typedef struct {
    int present;            /* whether there are any obstacles; if not, the views are empty */
    int count;              /* of the motions */
    View motions;           /* ShapeMotion: each obstacle's exact shape, and its periodic images */
    View distance;          /* Real: from a centre to the nearest obstacle, at most; ≤ 0 inside */
    View nearest;           /* int: the index of that obstacle */
    View parent;            /* int: the direction of a cell's parent, or NO_PARENT */
    View volume;            /* Real: the open volume; 0 if and only if the cell is closed */
    Velocity aperture;      /* Real: the open fraction of each face */
    Velocity wall_velocity; /* Real: the obstacle's, on the faces in it and next to it, m/s */
} CutCells;

/* What an obstacle's surface does to one scalar, and to the flow. */
typedef struct {
    Real value, flux;
    Real roughness; /* m */
    int is_fixed;   /* whether it holds that value */
} ObstacleSurface;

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

/* These two are 1 if there are no obstacles. */
INLINE Real cell_volume(const CutCells *s, int c) {
    return s->present ? AT(s->volume, c) : 1;
}

INLINE Real face_aperture(const CutCells *s, int axis, int face) {
    return s->present ? AT(velocity_along(&s->aperture, axis), face) : 1;
}

/* The next cell in that direction. Round a periodic axis it is the image that this rank stores, and
 * past another side it is the cell itself. */
INLINE Point cell_neighbor(const Grid *g, Point at, int direction) {
    const int axis = direction / 2, index = point_along(at, axis);
    const int next = index + (direction % 2 ? 1 : -1);
    return g->periodic >> axis & 1 ? point_moved(at, axis, grid_image(g, axis, next) - index)
           : next >= 0 && next < grid_length(g, axis) ? point_moved(at, axis, next - index)
                                                      : at;
}

INLINE int cell_parent(const CutCells *s, int c) {
    return AT_AS(int, s->parent, c);
}

INLINE int cell_is_closed(const CutCells *s, int c) {
    return !cell_is_fluid(s, c) && cell_parent(s, c) == NO_PARENT;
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

/* How the obstacles change the Laplacian's stencil at the faces across one axis. A wall that is θ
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

#endif
