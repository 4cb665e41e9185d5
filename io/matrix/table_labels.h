/* Recognises the labels 0, 1, 2, … that pandas writes above a table's columns and before its rows.
 */
#ifndef WISP_IO_MATRIX_TABLE_LABELS_H
#define WISP_IO_MATRIX_TABLE_LABELS_H

#include <stdint.h>

#include "io/matrix/table_cells.h"

/* What the cells so far say about the first row, or about the first column. Start it as {0}. */
typedef struct {
    bool is_data;        /* one of its cells is not the next label */
    int64_t labels;      /* the number of its cells seen so far */
    bool has_integer;    /* another cell of the table has no point or exponent, as in 6 */
    bool has_point_zero; /* another cell is a whole number with a point, as in 6.0 */
} Labels;

/* Updates the evidence with the next cell of the table. `across` is 0 for a cell in the first row
 * or column itself. */
void labels_update(Labels *labels, Cell cell, int64_t across);

/* Whether pandas may have written the cells as labels, so that reading them as data would be a
 * guess. `is_delimited` means that commas, semicolons or tabs separate the values with no spaces
 * added. `is_bare` means that the numbers start on the file's first line. */
bool labels_are_likely(const Labels *labels, bool is_delimited, bool is_bare);

/* Whether the cells of a line are 0, 1, 2, …. */
bool labels_fill_line(const char *line, char separator);

/* If the line starts with the empty cell above a column of row labels, returns the separator that
 * follows that cell; otherwise NULL. */
const char *labels_corner(const char *line);

#endif
