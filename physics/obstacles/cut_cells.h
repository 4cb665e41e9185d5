/* The obstacles as the grid sees them. For kernels and host. Lengths are in cells.
 *
 * A cell is solid if its centre is. One that still has an open face takes part in the projection,
 * and shares the smoke and the heat of its parent: the fluid cell beyond its most open face. */
#ifndef WISP_PHYSICS_OBSTACLES_CUT_CELLS_H
#define WISP_PHYSICS_OBSTACLES_CUT_CELLS_H

#include "physics/staggered.h"

#define SOLIDS_FAR 6 /* distances stop here */

typedef struct {
    int present;
    int count;         /* of the obstacles */
    View motions;      /* a ShapeMotion for each, for what needs their exact shapes */
    View distance;     /* from a centre to the nearest obstacle, or less; 0 or below inside */
    View parent;       /* 0 for none, or else 1 + the direction */
    View owner;        /* the number of that obstacle */
    Velocity open;     /* the open fraction of each face */
    Velocity velocity; /* of the obstacle, on the faces that it covers or is next to, m/s */
} Solids;

/* What the fluid does at an obstacle's surface. */
enum { WALL_SLIP, WALL_NO_SLIP, WALL_PERMEABLE };

/* The obstacles in their box, for kernels that work between the grid's points. */
typedef struct {
    Grid grid;
    Solids solids;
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

INLINE int solids_fluid(const Solids *s, int c) {
    return AT(s->distance, c) > 0;
}

INLINE Real solids_opening(const Grid *g, const Solids *s, int c, int direction) {
    return AT(velocity_along(&s->open, direction / 2),
              c + direction % 2 * grid_step(g, direction / 2));
}

/* Whether fluid lies that way, through an open face. */
INLINE int solids_passable(const Grid *g, const Solids *s, int c, int direction) {
    return solids_opening(g, s, c, direction) > 0 &&
           solids_fluid(s, c + direction_step(g, direction));
}

/* Whether the cell in that direction has cell c as its parent. */
INLINE int solids_is_child(const Grid *g, const Solids *s, int c, int direction) {
    return AT(s->parent, c + direction_step(g, direction)) == (Real)(1 + (direction ^ 1));
}

/* How the points of one field touch the obstacles, for its diffusion. */
typedef struct {
    View links; /* a bit for each direction in which the neighbour is reached; or CONTACT_HELD */
    View grip;  /* Σ 1/θ over the walls in the other directions, θ cells away */
    View pull;  /* Σ (the wall's velocity)/θ */
} Contact;

enum { CONTACT_HELD = 64 };

INLINE int contact_is_held(const Contact *contact, int c) {
    return AT(contact->links, c) == CONTACT_HELD;
}

/* Where a moving obstacle sweeps over a cell, its fluid comes from a cell nearby. The way there is
 * stored as one Real: three whole numbers from −128 to 127, which make 0 if they are. */
INLINE Real origin_packed(Point way) {
    return (Real)(way.i + 256 * (way.j + 256 * way.k));
}

INLINE Point origin_unpacked(Real packed) {
    const int all = (int)packed + 0x808080;
    return point_of(all % 256 - 128, all / 256 % 256 - 128, all / 65536 - 128);
}

#endif
