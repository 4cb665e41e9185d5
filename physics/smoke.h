/* The smoke model: incompressible flow that carries density and temperature. */
#ifndef WISP_PHYSICS_SMOKE_H
#define WISP_PHYSICS_SMOKE_H

#include "physics/pressure.h"

typedef struct {
    Flow flow;
    Pressure pressure;
    Array staging;
    Pool pool;
} Smoke;

/* The engine's memory that a scene takes. */
double smoke_bytes(const WispGrid *grid);

/* The state at t = 0, already free of divergence. The scene must outlive it. */
Projection smoke_init(Smoke *s, Engine *e, const Scene *scene);
void smoke_free(Smoke *s);

/* Advances from t by dt seconds. */
Projection smoke_step(Smoke *s, double t, double dt);

/* The longest step from t in which nothing crosses more than `cfl` cells, with the emitters of the
 * next `ahead` seconds. Infinite if nothing will move, and NaN after a blow-up. */
double smoke_longest_step(const Smoke *s, double t, double ahead, double cfl);

void smoke_read(const Smoke *s, WispField field, Real *to);

#endif
