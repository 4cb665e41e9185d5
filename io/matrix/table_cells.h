/* Splits a line of a text table into cells, and parses them. */
#ifndef WISP_IO_MATRIX_TABLE_CELLS_H
#define WISP_IO_MATRIX_TABLE_CELLS_H

#include <stdbool.h>
#include <stddef.h>

/* One cell, without its quotes and surrounding blanks. */
typedef struct {
    const char *text;
    size_t length;
    bool is_number, is_complex;
    double value[2];
} Cell;

/* Takes the next cell from `*line`, which becomes NULL after the last. The separator ' ' stands for
 * any run of blanks. With '\t', spaces separate numbers too, but two tabs enclose an empty cell. */
Cell cell_take(const char **line, char separator);

/* Whether the cell is a number, a damaged number or a missing-value marker, rather than a name. */
bool cell_is_data(Cell cell);

/* Whether its comma could be a thousands separator: 1,234, but not 0,234 or 1,23. */
bool cell_may_be_grouped(Cell cell);

/* If the cell starts like 1 234, with any kind of space, returns where 234 stands; otherwise NULL.
 * That lies past the cell's end if the space was taken as a separator. */
const char *cell_thousands(Cell cell);

/* Removes a comment, and the trailing separators that spreadsheets pad a row with. Returns whether
 * there was such padding. */
bool cells_trim(char *line);

#endif
