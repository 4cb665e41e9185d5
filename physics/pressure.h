/* The projection: the pressure that takes the divergence out of the velocity. */
#ifndef WISP_PHYSICS_PRESSURE_H
#define WISP_PHYSICS_PRESSURE_H

#include "physics/flow.h"
#include "solvers/cg.h"
#include "solvers/multigrid.h"

typedef struct {
    View p; /* per unit of fluid density, m²/s²; also the next solve's first guess */
    Multigrid multigrid;
    Cg cg;
} Pressure;

typedef struct {
    int iterations;
    double divergence; /* ‖div u‖₂ after over before; at most the tolerance if converged */
    bool converged;
} Projection;

void pressure_init(const Flow *f, Pool *pool, Pressure *pressure);
double pressure_storage(const WispGrid *grid); /* the Reals that it takes */

/* Takes the velocity with stale ghosts, and fills them. The divergence is NaN after a blow-up. */
Projection flow_project(const Flow *f, const Pressure *pressure, double dt);

#endif
