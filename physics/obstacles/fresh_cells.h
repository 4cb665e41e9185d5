/* Moves the obstacles through the fluid, so that nothing crosses a wall however thin it is.
 *
 * A cell is kept if it holds the same body of fluid before and after the move. Any other cell
 * drains into the kept cells, through the faces that were open. If it is open afterwards it is
 * fresh, and fills from the kept cells through the faces that now are. Its donor is the nearest of
 * those. */
#ifndef WISP_PHYSICS_OBSTACLES_FRESH_CELLS_H
#define WISP_PHYSICS_OBSTACLES_FRESH_CELLS_H

#include "physics/scalars.h"

/* To time t. The cells beside the walls are left with an excess or a lack of volume, which the flow
 * then evens out. It sets o->donors: the offset from each cell's index to its donor's, or 0. */
void move_obstacles(const Domain *d, Obstacles *o, ScalarList *scalars, double t);

/* Gives each fresh cell of a cell-centred field its donor's value. For a velocity component, the
 * faces between fresh cells get those of their donors. */
void fresh_cells_fill(const Domain *d, const Obstacles *o, Field *field);

#endif
