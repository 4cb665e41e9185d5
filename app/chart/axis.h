/* A linear axis, with ticks at 1, 2 or 5 times a power of ten. */
#ifndef WISP_APP_CHART_AXIS_H
#define WISP_APP_CHART_AXIS_H

#include "base/text.h"

typedef struct {
    double low, high;
} Interval;

typedef struct {
    Interval range;
    double step, first; /* tick n is at (first + n) step */
    int ticks;
} Axis;

/* An axis over the data, which may be empty (low > high), with about `ticks` ticks. It is wider at
 * each end by the fraction `margin`. */
Axis axis_over(Interval data, double margin, double ticks);

double axis_tick(const Axis *axis, int n);
ShortText axis_tick_text(const Axis *axis, int n);

/* Where a value lies, from 0 at the low end to 1 at the high end. */
double axis_fraction(const Axis *axis, double value);

#endif
