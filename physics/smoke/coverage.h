/* Coverage: the share of each cell, or of each face, that an emitter's shape covers. */
#ifndef WISP_PHYSICS_SMOKE_COVERAGE_H
#define WISP_PHYSICS_SMOKE_COVERAGE_H

#include "physics/obstacles/body.h"
#include "physics/smoke/shares.h"

typedef struct {
    Box box; /* the shares are zero elsewhere */
    Shares shares;
} Coverage;

/* Of a body that does not move, in storage of its own. */
Coverage coverage_create(const Domain *d, Pool *pool, const Body *body, int location);

/* A bound on the Reals that it takes. */
double coverage_storage(const Shape *shape, const WispGrid *grid, const Scene *scene);

/* Of a body at time t, in the field `storage`. */
Coverage coverage_at(const Domain *d, const Body *body, double t, int location, View storage);

/* Its box alone. */
Box coverage_box(const Domain *d, const Body *body, double t, int location);

/* Cuts the time from t to t + dt into pieces in which the body hardly moves, and visits each. */
typedef void PathVisitor(void *self, double t, double dt);
void visit_path(const Domain *d, const Body *body, double t, double dt, PathVisitor *visit,
                void *self);

#endif
