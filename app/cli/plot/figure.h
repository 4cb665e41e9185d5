/* Sorts columns into the panels of a chart, one for each quantity, and labels them. */
#ifndef WISP_APP_CLI_PLOT_FIGURE_H
#define WISP_APP_CLI_PLOT_FIGURE_H

#include "app/cli/plot/values.h"

typedef struct FigurePanel FigurePanel;
typedef struct FigureCurve FigureCurve;

/* Initialise it to {0}. */
typedef struct {
    WispChart chart;
    WispPanel *panels;
    WispCurve *curves;
    FigurePanel *panel_data;
    FigureCurve *curve_data; /* for each column */
} Figure;

/* An overview leaves out each panel that has nothing but zeros and NaN, unless all are so. */
bool figure_build(Figure *figure, const PlotData *data, bool is_overview, WispError *error);
void figure_free(Figure *figure, const PlotData *data);

#endif
