/* The numbers that `wisp plot` shows: time series over some frames, and the profiles of lines. */
#ifndef WISP_APP_CLI_PLOT_VALUES_H
#define WISP_APP_CLI_PLOT_VALUES_H

#include "app/cli/plot/columns.h"

typedef struct {
    int64_t first, count;
} FrameRange;

typedef struct {
    Columns columns;
    FrameRange shown;    /* of a time series */
    FrameRange averaged; /* for a line; they are among those shown */
    double *time;        /* of each frame shown */
} PlotData;

/* Reads the time, and each column's values. A line's mean leaves out the frames in which a point is
 * NaN. */
bool values_read(PlotData *data, WispFrames *frames, WispError *error);
void values_free(PlotData *data);

double line_coordinate(const WispSeries *line, int64_t point, int axis);
double line_distance(const WispSeries *line, int64_t point);

#endif
