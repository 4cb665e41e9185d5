/* The mass fixer. A moving wall covers and uncovers whole cells, and so removes or creates some of
 * each scalar. After Bermejo and Conde, Mon. Weather Rev. 130 (2002). */
#ifndef WISP_PHYSICS_ADVECTION_MASS_FIXER_H
#define WISP_PHYSICS_ADVECTION_MASS_FIXER_H

#include "physics/field.h"
#include "physics/obstacles/obstacles.h"

/* Adds `deficit` to the field's sum, in cells where the field varies: beside walls first, and then
 * anywhere. No cell passes its neighbours' values, so it makes no new extreme and crosses no wall.
 * Returns the part that it could not place. */
double mass_fix(const Domain *d, const Obstacles *o, Field *field, double deficit);

#endif
