/* The fields at the scene's probes. */
#ifndef WISP_PHYSICS_DIAGNOSTICS_PROBES_H
#define WISP_PHYSICS_DIAGNOSTICS_PROBES_H

#include "physics/flow.h"

typedef struct {
    Array positions, readings;
    Real *readings_on_host;
    WispProbe *values;
} Probes;

Probes probes_create(const Flow *f, Pool *pool);

/* Sets their values, in one launch for all. It waits for the engine. */
void probes_read(const Flow *f, const Probes *p, View pressure);

#endif
