/* Charts as a module, chart.so, so that nothing loads cairo until one is drawn. */
#ifndef WISP_APP_CHART_MODULE_H
#define WISP_APP_CHART_MODULE_H

#include <stdio.h>

#include "base/chart.h"

enum { CHART_MODULE_VERSION = 1 };

typedef enum { CHART_PNG, CHART_SVG, CHART_PDF } ChartFormat;

typedef struct {
    int version;

    /* Gives the chart a size, if it has none. */
    void (*complete_size)(WispChart *chart);

    /* Sets errno if it fails. */
    bool (*write)(const WispChart *chart, ChartFormat format, FILE *out);
} ChartModule;

#endif
