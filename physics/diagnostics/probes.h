/* Probes: the fields at the points and along the lines that the scene names. */
#ifndef WISP_PHYSICS_DIAGNOSTICS_PROBES_H
#define WISP_PHYSICS_DIAGNOSTICS_PROBES_H

#include "physics/obstacles/obstacles.h"
#include "physics/scalars.h"

typedef struct {
    int *firsts;       /* the number of each probe's first point, and then the number of all */
    double *table;     /* for each point, a WispProbe and then the named scalars */
    int width;         /* of a row of that */
    WispProbe *values; /* of each probe; of a line, its first point */

    int count;    /* of the points in this rank's block, which the arrays on the engine hold */
    int *numbers; /* of those */
    Array positions, readings;
    Real *readings_on_host;
} Probes;

Probes probes_create(const Domain *d, Pool *pool);

/* Sets their values, in a launch for each pair of scalars. It waits for the engine. */
void probes_read(const Domain *d, const Obstacles *o, const Probes *p, VectorField *u,
                 const ScalarList *scalars, View pressure);

/* A field's components at one point of a probe, as last read. */
const double *probes_value(const Probes *p, int probe, int point, WispField field);

#endif
