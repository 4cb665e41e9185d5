/* The sides of the box, as values in the ghost layer. */
#ifndef WISP_PHYSICS_GHOSTS_H
#define WISP_PHYSICS_GHOSTS_H

#include "physics/flow.h"

/* What a field holds: the velocity along axis 0, 1 or 2, or one of these. */
enum {
    HOLDS_CARRIED = AT_CENTERS, /* smoke or heat, of which an open side lets none in */
    HOLDS_DERIVED               /* anything else at the centres: no gradient at a side */
};

void ghosts_fill(const Flow *f, View field, int holds);

void ghosts_fill_velocity(const Flow *f);
void ghosts_fill_scalars(const Flow *f); /* after the velocity's */

/* Only the velocity through the sides, which is all that a divergence reads of them. */
void ghosts_close_walls(const Flow *f);

#endif
