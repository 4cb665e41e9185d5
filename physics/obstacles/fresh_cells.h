#ifndef WISP_PHYSICS_OBSTACLES_FRESH_CELLS_H
#define WISP_PHYSICS_OBSTACLES_FRESH_CELLS_H

#include "physics/obstacles/obstacles.h"

/* Notes in f->origin which cells the obstacles sweep over on their way to where they are at t. */
void sweep_foresee(Flow *f, const Obstacles *o, double t);

#endif
