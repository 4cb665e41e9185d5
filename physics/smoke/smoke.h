/* The smoke model: incompressible flow that carries scalars. */
#ifndef WISP_PHYSICS_SMOKE_SMOKE_H
#define WISP_PHYSICS_SMOKE_SMOKE_H

#include "physics/bodies/dynamics.h"
#include "physics/forces/force_fields.h"
#include "physics/model.h"
#include "physics/smoke/diffusion.h"
#include "physics/time_formulas.h"

typedef struct {
    Flow flow;
    Velocity previous;    /* the velocity at the start of the last step */
    double last_dt;       /* 0 if the next step must not extrapolate from that */
    bool sweeps_backward; /* the order of the axes in the scalars' next substep */
    Pressure pressure;
    Diffusion diffusion; /* if anything diffuses */
    Subgrid subgrid;     /* if the flow is turbulent */
    FreeBodies bodies;
    ForceFields forces;
    TimeFormulas time_formulas;
} Smoke;

extern const Model smoke_model;

#endif
