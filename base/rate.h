/* Measures a counter's rate, such as frames per second, over about the last second. */
#ifndef WISP_BASE_RATE_H
#define WISP_BASE_RATE_H

#include "base/clock.h"

/* Initialise it to {0}. */
typedef struct {
    double since, count, per_second;
} Rate;

static inline double rate_of_count(Rate *rate, double count) {
    const double now = clock_seconds();
    if (rate->since == 0 || count < rate->count)
        *rate = (Rate){now, count, rate->per_second};
    if (now - rate->since >= 1)
        *rate = (Rate){now, count, (count - rate->count) / (now - rate->since)};
    return rate->per_second;
}

#endif
