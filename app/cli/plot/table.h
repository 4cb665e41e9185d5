/* Writes time series, or the profiles along one line, as CSV. */
#ifndef WISP_APP_CLI_PLOT_TABLE_H
#define WISP_APP_CLI_PLOT_TABLE_H

#include <stdio.h>

#include "app/cli/plot/values.h"

/* Fails unless the columns share an abscissa. */
bool table_check(const Columns *columns, WispError *error);

int64_t table_rows(const PlotData *data);

/* An AtomicFileWriter of a PlotData. */
bool table_write(FILE *out, const void *data);

#endif
