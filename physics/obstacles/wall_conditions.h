/* What the obstacles do to the fields that touch them. Without any, nothing is launched.
 */
#ifndef WISP_PHYSICS_OBSTACLES_WALL_CONDITIONS_H
#define WISP_PHYSICS_OBSTACLES_WALL_CONDITIONS_H

#include "physics/flow.h"

void contact_allocate(Flow *f, Pool *pool);
int contact_fields(const Scene *scene); /* how many that takes */

/* Sets f->contact within `changed`, given the distance from each face to the nearest obstacle. */
void contact_update(const Flow *f, Velocity face_distance, Box changed);

/* Gives a component the obstacle's velocity on closed faces, and with viscosity on all whose
 * middles are inside. */
void contact_hold(const Flow *f, View component, int axis);
void contact_hold_velocity(const Flow *f);

/* Gives each solid cell its parent's value, or zero. */
void contact_extend(const Flow *f, View field);
void contact_extend_scalars(const Flow *f);

/* Both of those, and the scalars' ghosts. */
void contact_settle(const Flow *f);

/* Gives each cell that an obstacle is about to sweep over its origin's value. It uses a spare. */
void contact_fetch(const Flow *f, View field);

#endif
