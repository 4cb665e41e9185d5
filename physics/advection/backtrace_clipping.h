/* Backtraces near an obstacle, which stop at closed faces and read nothing beyond them. */
#ifndef WISP_PHYSICS_ADVECTION_BACKTRACE_CLIPPING_H
#define WISP_PHYSICS_ADVECTION_BACKTRACE_CLIPPING_H

#include "physics/obstacles/obstacles.h"

/* to(x) = base(x) + from(x − u dt) − from(x), for one component of the velocity. The ghost cells of
 * u and of `from` are filled. */
typedef struct {
    Velocity u;
    View from, base, to;
    int location;
    double dt;
    double reach; /* as in MomentumStep */
} Backtrace;

/* Clipping reads `from` this many cells further than a trace goes. */
enum { CLIPPING_REACH = 4 };

/* Where a straight backtrace met an obstacle, replaces its value by a clipped one, which is of
 * first order. `speed` bounds u. */
void backtrace_clip(const Domain *d, const Obstacles *o, double speed, const Backtrace *b);

#endif
