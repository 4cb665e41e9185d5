/* Probes: the fields at the points that the scene names. */
#ifndef WISP_PHYSICS_DIAGNOSTICS_PROBES_H
#define WISP_PHYSICS_DIAGNOSTICS_PROBES_H

#include "physics/obstacles/obstacles.h"
#include "physics/scalars.h"

typedef struct {
    Array positions, readings;
    Real *readings_on_host;
    WispProbe *values;
    int count;    /* of those in this rank's block, which the arrays on the engine hold */
    int *numbers; /* of those, in the scene */
} Probes;

Probes probes_create(const Domain *d, Pool *pool);

/* Sets their values, in one launch for all. It waits for the engine. */
void probes_read(const Domain *d, const Obstacles *o, const Probes *p, VectorField *u,
                 const ScalarList *scalars, View pressure);

#endif
