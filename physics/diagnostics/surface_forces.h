/* What the scene asks to have measured: forces, heat fluxes and probes. Each waits for the engine.
 */
#ifndef WISP_PHYSICS_DIAGNOSTICS_SURFACE_FORCES_H
#define WISP_PHYSICS_DIAGNOSTICS_SURFACE_FORCES_H

#include "physics/diagnostics/probes.h"
#include "physics/obstacles/obstacles.h"

typedef struct {
    Probes probes;
    double (*forces)[3];
} Gauges;

Gauges gauges_create(const Flow *f, Pool *pool);

/* Sets the forces, as those of the pressure and of friction at t. */
void gauges_weigh(const Flow *f, const Gauges *g, const Obstacles *o, View pressure, double t);

/* force = factor times the WideVec3 in `sum`. */
void gauges_read_force(const Flow *f, double force[3], Scalar sum, double factor);

/* Sets the heat fluxes and the probes, and points at the forces. */
void gauges_read(const Flow *f, const Gauges *g, View pressure, WispDiagnostics *diagnostics);

#endif
