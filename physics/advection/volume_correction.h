/* Finds the flux that takes an excess of volume out of the cells: −∇φ, where A φ is the excess. */
#ifndef WISP_PHYSICS_ADVECTION_VOLUME_CORRECTION_H
#define WISP_PHYSICS_ADVECTION_VOLUME_CORRECTION_H

#include "physics/domain.h"
#include "solvers/multigrid/multigrid.h"

/* Returns φ with its ghost cells, in a scratch field that the caller releases. `excess` has zeros
 * in its ghost cells. It becomes what is left, which is at most `target` in each cell if that can
 * be. */
View volume_correction(const Domain *d, Multigrid *poisson, View excess, double target);

#endif
