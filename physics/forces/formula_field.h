/* Evaluates a formula at every point of a box, on the engine. Each operation is one pass. */
#ifndef WISP_PHYSICS_FORCES_FORMULA_FIELD_H
#define WISP_PHYSICS_FORCES_FORMULA_FIELD_H

#include "physics/domain.h"

/* Returns a scratch field, which the caller releases. All must be free. The quantity is a constant,
 * or has a program if it depends on the place. A value that is not finite is passed on. */
View formula_field(const Domain *d, Quantity q, int location, Box points, double t);

#endif
