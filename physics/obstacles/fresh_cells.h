/* Fresh cells: those that a moving obstacle uncovers or passes over in a step. Each takes its
 * values from a donor, the nearest fluid cell that was on the same side of the wall. */
#ifndef WISP_PHYSICS_OBSTACLES_FRESH_CELLS_H
#define WISP_PHYSICS_OBSTACLES_FRESH_CELLS_H

#include "physics/field.h"
#include "physics/obstacles/obstacles.h"

/* Plans the obstacles' move to time t, and sets o->donors for it. */
void fresh_cells_find(const Domain *d, Obstacles *o, double t);

/* Gives each fresh cell of a cell-centred field its donor's value. */
void fresh_cells_fill(const Domain *d, const Obstacles *o, Field *field);

#endif
