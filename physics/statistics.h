/* The mean of fields over time and their rms about it, by the trapezoidal rule over the steps. */
#ifndef WISP_PHYSICS_STATISTICS_H
#define WISP_PHYSICS_STATISTICS_H

#include "physics/flow.h"

typedef struct {
    uint64_t fields;
    Array moments[FIELD_NUMBERS][WISP_STATISTIC_COUNT]; /* the mean and the variance, as exported */
    double seconds;                                     /* that they cover */
    double owed;                                        /* for which the flow as it is stands */
} Statistics;

void statistics_init(const Domain *d, Pool *pool, Statistics *s);
double statistics_storage(const Scene *scene, const WispGrid *grid); /* in Reals */

/* Call the first before each step, and the second at the end of each frame. */
void statistics_begin_step(Flow *f, Statistics *s, double t, double dt);
void statistics_settle(Flow *f, Statistics *s);

/* Fills this rank's block; with NaN before they begin. */
void statistics_read(const Domain *d, const Statistics *s, WispField field, WispStatistic which,
                     Real *to);

void statistics_serialize(const Domain *d, Statistics *s, Serializer *serializer);

#endif
