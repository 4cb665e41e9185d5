/* Tally: sums from the engine that are added to numbers on the host, many in one wait. */
#ifndef WISP_PHYSICS_DIAGNOSTICS_TALLY_H
#define WISP_PHYSICS_DIAGNOSTICS_TALLY_H

#include "engine/array.h"

enum { TALLY_SLOTS = 128 };

typedef struct {
    Engine *e;
    Scalar slots;
    int count;
    struct {
        double *to, factor;
    } pending[TALLY_SLOTS];
} Tally;

Tally *tally_create(Engine *e, Pool *pool);

/* The place for the Wide result of one reduction. That times `factor` will be added to `to`. */
Scalar tally_slot(Tally *tally, double *to, double factor);

/* Makes those additions. It waits for the engine. */
void tally_collect(Tally *tally);

#endif
