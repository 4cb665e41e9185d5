/* The projection: the pressure that takes the divergence out of the velocity. */
#ifndef WISP_PHYSICS_SMOKE_PRESSURE_H
#define WISP_PHYSICS_SMOKE_PRESSURE_H

#include "physics/world.h"
#include "solvers/linear/cg.h"
#include "solvers/multigrid/multigrid.h"

typedef struct {
    View p;      /* per unit of fluid density, m²/s² */
    View solved; /* p itself, or if that is incremental its last change; the next first guess */
    bool is_incremental;
    bool balances; /* whether each solve first balances the sealed regions */
    Multigrid multigrid;
    Cg cg;
} Pressure;

void pressure_init(const Flow *f, Pool *pool, Pressure *pressure);
double pressure_storage(const Scene *scene, const WispGrid *grid); /* the Reals that it takes */

/* After they have moved. */
void pressure_follow_obstacles(const Flow *f, Pressure *pressure);

/* All but p, which is the world's. The obstacles must be in place. */
void pressure_visit(const Flow *f, Pressure *pressure, Visit *v);

/* to −= dt ∇p */
void pressure_push_on(const Flow *f, const Pressure *pressure, Velocity to, double dt);

/* Takes the velocity with stale ghosts, and fills them. It uses all the spares. */
Projection flow_project(const Flow *f, Pressure *pressure, double dt);

#endif
