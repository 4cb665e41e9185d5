/* The open volume of each cut cell, from the obstacles' exact shapes. */
#ifndef WISP_PHYSICS_OBSTACLES_OPEN_VOLUMES_H
#define WISP_PHYSICS_OBSTACLES_OPEN_VOLUMES_H

#include "physics/domain.h"
#include "physics/obstacles/cut_cells.h"

/* Sets cut_cells->volume in a box of cells. All the rest of the cut cells must be up to date. */
void open_volumes_update(const Domain *d, const CutCells *cut_cells, Box cells);

#endif
