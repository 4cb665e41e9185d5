/* Sums and maxima over the flow. Each waits for the engine. */
#ifndef WISP_PHYSICS_DIAGNOSTICS_DIAGNOSTICS_H
#define WISP_PHYSICS_DIAGNOSTICS_DIAGNOSTICS_H

#include "physics/flow.h"

double flow_sum(const Flow *f, int scalar); /* over the fluid cells */
double flow_integral(const Flow *f, int scalar);
double flow_peak(const Flow *f, int scalar); /* the greatest magnitude */

/* No less than the speed at any point of the box, m/s. */
double flow_speed_bound(const Flow *f);

typedef struct {
    double speed_bound;     /* as above */
    double divergence;      /* ‖h div u‖₂, m/s */
    double divergence_rate; /* max |div u|, 1/s */
} VelocityNorms;

/* In one pass. The divergence is the one that the model's projection removes. */
VelocityNorms flow_velocity_norms(const Flow *f);

/* Sets the smoke, the kinetic energy, the enstrophy and the greatest speed. */
void flow_diagnose(const Flow *f, WispDiagnostics *diagnostics);

#endif
