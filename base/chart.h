/* A line chart, as plain data. Its texts are UTF-8, and are drawn as they are. */
#ifndef WISP_BASE_CHART_H
#define WISP_BASE_CHART_H

#include "base/types.h"

enum { WISP_CHART_MAX_PIXELS = 16384 }; /* along a side */

/* A point that is not finite breaks the curve. */
typedef struct {
    const char *label; /* for the legend; may be NULL */
    const double *x, *y;
    int64_t count;
} WispCurve;

/* Curves that share a pair of axes. The texts may be NULL. */
typedef struct {
    const char *title, *x_label, *y_label;
    const WispCurve *curves;
    int curve_count;
} WispPanel;

typedef struct {
    const WispPanel *panels; /* row by row */
    int panel_count;
    int width, height; /* in pixels; if both are 0, a size that suits the number of panels */
} WispChart;

#endif
