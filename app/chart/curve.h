/* Draws a curve between a pair of axes. */
#ifndef WISP_APP_CHART_CURVE_H
#define WISP_APP_CHART_CURVE_H

#include <cairo.h>

#include "app/chart/axis.h"
#include "base/chart.h"

typedef struct {
    double x, y, width, height; /* y points down */
} Rectangle;

typedef struct {
    Rectangle area;
    Axis x, y;
} Axes;

static inline double axes_x(const Axes *axes, double x) {
    return axes->area.x + axes->area.width * axis_fraction(&axes->x, x);
}

static inline double axes_y(const Axes *axes, double y) {
    return axes->area.y + axes->area.height * (1 - axis_fraction(&axes->y, y));
}

/* Sets the colour, width and dashes of a panel's curve n. */
void curve_use_pen(cairo_t *cr, int n);

/* Draws with the current pen. A point with no neighbour is a dot. */
void curve_draw(cairo_t *cr, const WispCurve *curve, const Axes *axes);

#endif
