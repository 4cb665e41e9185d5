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
    View unknown; /* p itself, or its last increment; the next solve's initial guess */

    /* Whether a step applies the last pressure as a force, so that the projection solves only for
     * its increment. Viscosity and second order in time both need that. */
    bool is_incremental;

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

void pressure_init(const Domain *d, const Obstacles *o, Pool *pool, Pressure *pressure);
double pressure_storage(const Scene *scene, const WispGrid *grid); /* in Reals */

/* Call it after the obstacles have moved. */
void pressure_update_matrix(const Domain *d, const Obstacles *o, Pressure *pressure);

/* Everything but p, which the flow stores. The obstacles must be in place. */
void pressure_serialize(const Domain *d, const Obstacles *o, Pressure *pressure, Serializer *s);

/* to −= dt ∇p */
void add_pressure_gradient(const Domain *d, const Pressure *pressure, VectorField *to, double dt);

/* Makes u free of divergence, and updates p. */
Projection project(const Domain *d, const Obstacles *o, Pressure *pressure, VectorField *u,
                   double dt);

#endif
