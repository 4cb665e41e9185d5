/* The pressure projection: solves ∇²p = (div u)/dt by multigrid-preconditioned conjugate gradients,
 * and subtracts dt ∇p from u. */
#ifndef WISP_PHYSICS_SMOKE_PRESSURE_H
#define WISP_PHYSICS_SMOKE_PRESSURE_H

#include "physics/field.h"
#include "physics/smoke/compatibility.h"
#include "solvers/linear/cg.h"
#include "solvers/multigrid/multigrid.h"

typedef struct {
    View p;       /* per unit of fluid density, m²/s² */
    View unknown; /* p itself, or its increment; it holds the next solve's initial guess */
    View last;    /* what the last solve found */

    /* Whether the velocity that is projected has felt the last pressure, so that the projection
     * solves only for its increment. That takes two more fields. Viscosity and the flux form need
     * it. */
    bool is_incremental;

    /* Set if the matrix has stored weights. A weight is the face's aperture times its mobility,
     * which is 1 except in a fan and on a side that is partly open. */
    Velocity aperture, wall_velocity;

    bool enforces_compatibility; /* set for good once a solve has failed without that */
    Multigrid multigrid;
    Cg cg;
} Pressure;

/* How a projection went. */
typedef struct {
    int iterations;
    double divergence_before; /* ‖h div u‖₂, m/s; NaN after a blow-up */
    bool converged;           /* apart from any imbalance */
    Imbalance imbalance;
} Projection;

static inline bool scene_has_mobility(const Scene *scene) {
    return scene_has_fans(scene) || scene_has_partly_open_side(scene);
}

void pressure_init(const Domain *d, const Obstacles *o, Pool *pool, Pressure *pressure);
double pressure_storage(const Scene *scene, const WispGrid *grid); /* in Reals */

/* Call it after the weights have changed. `cut` holds the cells with a weight other than 1, and
 * their neighbours. */
void pressure_update_matrix(const Domain *d, Pressure *pressure, Box cut);

/* Everything but p, which the flow stores. */
void pressure_serialize(const Domain *d, Pressure *pressure, Serializer *s);

/* Makes h div u equal to `source`, or to 0 if that is empty, and updates p and its periodic ghost
 * cells. */
Projection project(const Domain *d, const Obstacles *o, Pressure *pressure, VectorField *u,
                   View source, double dt);

#endif
