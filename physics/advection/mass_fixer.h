/* A moving wall covers and uncovers whole cells, and so takes or makes some of each scalar. */
#ifndef WISP_PHYSICS_ADVECTION_MASS_FIXER_H
#define WISP_PHYSICS_ADVECTION_MASS_FIXER_H

#include "physics/flow.h"

/* Adds `owed` to the scalar's sum, where it varies: beside walls, and if that is not enough
 * anywhere. No cell passes its neighbours' values, so it makes no new extreme and crosses no wall.
 * Returns what found no room. It uses a spare. After Bermejo and Conde, Mon. Weather Rev. 130
 * (2002). */
double refund(const Flow *f, int scalar, double owed);

#endif
