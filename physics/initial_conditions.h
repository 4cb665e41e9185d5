#ifndef WISP_PHYSICS_INITIAL_CONDITIONS_H
#define WISP_PHYSICS_INITIAL_CONDITIONS_H

#include "physics/flow.h"

/* Sets the whole box to the scene's initial values, and leaves the ghosts stale. */
void flow_start(const Flow *f);

#endif
