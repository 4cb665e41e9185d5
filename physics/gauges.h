/* What the scene asks to have measured: forces, heat fluxes and probes. Each waits for the engine.
 */
#ifndef WISP_PHYSICS_GAUGES_H
#define WISP_PHYSICS_GAUGES_H

#include "physics/obstacles.h"

typedef struct {
    Array positions, readings; /* of the probes */
    Real *readings_on_host;
    WispProbe *probes;
    double (*forces)[3];
} Gauges;

Gauges gauges_create(const Flow *f, Pool *pool);

/* Sets the heat fluxes, the forces and the probes, for the diagnostics' time. */
void gauges_read(const Flow *f, const Gauges *g, const Obstacles *o, View pressure,
                 WispDiagnostics *diagnostics);

#endif
