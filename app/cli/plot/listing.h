/* wisp plot --list. */
#ifndef WISP_APP_CLI_PLOT_LISTING_H
#define WISP_APP_CLI_PLOT_LISTING_H

#include "app/cli/plot/columns.h"

/* Prints the series that the columns belong to, as lines or as JSON. */
void listing_print(const Options *options, const Columns *columns, int64_t rows);

#endif
