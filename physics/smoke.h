/* The smoke model: incompressible flow that carries density and temperature. */
#ifndef WISP_PHYSICS_SMOKE_H
#define WISP_PHYSICS_SMOKE_H

#include "physics/fluxes.h"
#include "physics/gauges.h"
#include "physics/pressure.h"

typedef struct {
    Flow flow;
    const Body *emitters;
    Obstacles obstacles;
    Fluxes fluxes;       /* for conservative advection */
    Diffusion diffusion; /* if anything diffuses */
    Pressure pressure;
    Gauges gauges;
    Array staging;
    WispError fault;
    Pool pool;
} Smoke;

/* The engine's memory that a scene takes on a grid. Each formula or mesh counts as filling it. */
double smoke_bytes(const Scene *scene, const WispGrid *grid);

/* The state at t = 0, already free of divergence. The scene must outlive it, and it may not move.
 */
Projection smoke_init(Smoke *s, Engine *e, const Scene *scene);
void smoke_free(Smoke *s);

/* Advances from t by dt seconds. */
Projection smoke_step(Smoke *s, double t, double dt);

void smoke_read(const Smoke *s, WispField field, Real *to);

#endif
