/* The sides of the box, as values in the ghost layer. */
#ifndef WISP_PHYSICS_BOUNDARY_BOUNDARY_CONDITIONS_H
#define WISP_PHYSICS_BOUNDARY_BOUNDARY_CONDITIONS_H

#include "physics/flow.h"

typedef enum {
    FOR_CARRYING,  /* a ghost is what comes in; no heat is carried through a wall */
    FOR_DIFFUSING, /* a fixed value lies on the side, halfway to the ghost */
    FOR_CHANGES,   /* the same for a change of the field, whose fixed values are zero */
    FOR_DRIFTS     /* and with the changes of the fixed values in their place */
} GhostUse;

void ghosts_fill_across(const Flow *f, View field, int holds, GhostUse use, int axis);
void ghosts_fill_for(const Flow *f, View field, int holds, GhostUse use);
void ghosts_fill(const Flow *f, View field, int holds); /* for carrying */

void ghosts_fill_velocity(const Flow *f);
void ghosts_fill_scalars(const Flow *f); /* after the velocity's */

/* Only the velocity through the sides, which is all that a divergence reads of them. */
void ghosts_close_walls(const Flow *f);

#endif
