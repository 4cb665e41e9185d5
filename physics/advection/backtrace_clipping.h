/* The trace back near an obstacle, which stops at closed faces and reads nothing beyond them. */
#ifndef WISP_PHYSICS_ADVECTION_BACKTRACE_CLIPPING_H
#define WISP_PHYSICS_ADVECTION_BACKTRACE_CLIPPING_H

#include "physics/flow.h"

/* The points whose traces could meet an obstacle, where no speed is above `speed`. */
Box detour_box(const Flow *f, double speed, double dt);

/* Replaces the values in `to` whose straight traces did meet one, by keep · (first-order values).
 */
void detour_mend(const Flow *f, Box box, View to, View from, int location, double dt, double keep);

#endif
