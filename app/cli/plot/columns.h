/* The columns of a frame file's diagnostics, and which of them the user's words select. */
#ifndef WISP_APP_CLI_PLOT_COLUMNS_H
#define WISP_APP_CLI_PLOT_COLUMNS_H

#include "app/cli/options.h"

/* One component of a series. */
typedef struct {
    const WispSeries *series;
    int component;
    char *name;     /* the series', with "/x" or the like for a component */
    bool is_void;   /* it means nothing in 2D, so only its full name selects it */
    int word;       /* the argument that selects it, from 1; 0 if none does */
    bool is_named;  /* that names its series or itself, and not a group */
    double *values; /* once read: one for each frame, or for each point of a line */
} Column;

/* Initialise it to {0}. */
typedef struct {
    Column *items;
    int count;
} Columns;

/* Selects by the arguments after the file's name, in their order, or all if there are none. */
bool columns_select(Columns *columns, const Options *options, const WispSeriesList *list,
                    int dimensions, WispError *error);

/* Removes those for which `test` is true. */
typedef bool ColumnTest(const Column *column);
void columns_remove(Columns *columns, ColumnTest *test);
int columns_count(const Columns *columns, ColumnTest *test);
void columns_free(Columns *columns);

static inline bool column_is_line(const Column *column) {
    return column->series->is_line;
}

/* "x" or the like, or "" for a number. */
const char *column_component(const Column *column);

#endif
