/* Sums and maxima over the flow. Each call waits for the engine. */
#ifndef WISP_PHYSICS_DIAGNOSTICS_DIAGNOSTICS_H
#define WISP_PHYSICS_DIAGNOSTICS_DIAGNOSTICS_H

#include "physics/scalars.h"

/* An upper bound on the speed at any point of the box, m/s. u has its ghost cells. */
double velocity_speed_bound(const Domain *d, Velocity u);

typedef struct {
    double length; /* as above */
    double sum;    /* the same for |u| + |v| + |w| */
} SpeedBounds;

typedef struct {
    SpeedBounds speeds;
    double divergence;      /* ‖h div u‖₂, m/s */
    double divergence_rate; /* max |div u|, 1/s */
} VelocityNorms;

/* All in one pass. The divergence is the one that the model's projection removes. The same wait
 * brings the scalars' surveys up to date. */
VelocityNorms flow_survey(const Domain *d, const Obstacles *o, VectorField *u, View source,
                          ScalarList *scalars);

/* Sets the kinetic energy, the enstrophy and the greatest speed. */
void velocity_diagnose(const Domain *d, const Obstacles *o, VectorField *u,
                       WispDiagnostics *diagnostics);

#endif
