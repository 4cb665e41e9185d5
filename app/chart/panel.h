/* Draws one panel of a chart: its title, legend, axes and curves. */
#ifndef WISP_APP_CHART_PANEL_H
#define WISP_APP_CHART_PANEL_H

#include "app/chart/curve.h"

void panel_draw(cairo_t *cr, const WispPanel *panel, Rectangle cell);

#endif
