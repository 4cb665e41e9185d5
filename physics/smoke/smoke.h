/* The smoke model: incompressible flow that carries density and temperature. */
#ifndef WISP_PHYSICS_SMOKE_SMOKE_H
#define WISP_PHYSICS_SMOKE_SMOKE_H

#include "physics/advection/finite_volume.h"
#include "physics/model.h"

typedef struct {
    Flow flow;
    FiniteVolume finite_volume; /* for conservative advection */
    Diffusion diffusion;        /* if anything diffuses */
    Pressure pressure;
} Smoke;

extern const Model smoke_model;

#endif
