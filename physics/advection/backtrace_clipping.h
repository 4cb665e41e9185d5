/* Backtraces near an obstacle, which stop at closed faces and read nothing beyond them. */
#ifndef WISP_PHYSICS_ADVECTION_BACKTRACE_CLIPPING_H
#define WISP_PHYSICS_ADVECTION_BACKTRACE_CLIPPING_H

#include "physics/obstacles/obstacles.h"

/* to(x) = keep · from(x − u dt). The ghost cells of u and of `from` are filled. */
typedef struct {
    Velocity u;
    View from, to;
    int location;
    double dt, keep;
} Backtrace;

/* The points whose backtraces could meet an obstacle, if no speed is above `speed`. */
Box backtrace_clipping_box(const Domain *d, const Obstacles *o, double speed, double dt);

/* Where a straight backtrace from `box` met an obstacle, replaces its value by a clipped one, which
 * is of first order. */
void backtrace_clip(const Domain *d, const Obstacles *o, Box box, const Backtrace *b);

#endif
