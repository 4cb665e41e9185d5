/* The volume of a body and its moments, from its shape. */
#ifndef WISP_PHYSICS_OBSTACLES_MASS_H
#define WISP_PHYSICS_OBSTACLES_MASS_H

#include "physics/obstacles/body.h"

/* At rest and about the pivot, in SI units; in 2D, per metre of depth. */
typedef struct {
    double volume;
    double centroid[3];
    double inertia[3][3]; /* for a density of 1 */
} Moments;

/* Along an axis that the body spans, only the part in the box counts. */
Moments body_moments(const Domain *d, const Body *body);

/* Gives it a state, at rest in its place at t = 0, and makes its centroid its centre. */
void body_set_free(const Domain *d, Pool *pool, Body *body);

/* The origin of a Wrench on it at time t, in cells, and the periods with which its lever wraps. */
Vec3 body_pivot_at(const Domain *d, const Body *body, double t);
Vec3 body_period(const Domain *d, const Body *body);

/* to += the Wrench in `sum`, whose lever is in cells, times `factor`. It waits for the engine. */
void wrench_collect(const Domain *d, double to[TWIST], Scalar sum, double factor);

#endif
