/* The cells in one line of a text table. */
#ifndef WISP_IO_MATRIX_TABLE_CELLS_H
#define WISP_IO_MATRIX_TABLE_CELLS_H

#include <stdbool.h>
#include <stddef.h>

/* Less its quotes and the blanks around it. */
typedef struct {
    const char *text;
    size_t length;
    bool is_number, is_complex;
    double value[2];
} Cell;

/* Takes the next cell from `*line`, which becomes NULL after the last. The separator ' ' stands for
 * any run of blanks. With '\t' spaces part numbers too, but two tabs hold an empty cell. */
Cell cell_take(const char **line, char separator);

/* Whether it is a number, a damaged one or the mark of a missing one, rather than a name. */
bool cell_is_data(Cell cell);

/* Whether its comma could part thousands: 1,234 but not 0,234 or 1,23. */
bool cell_may_be_grouped(Cell cell);

/* If the cell starts like 1 234, with any kind of space, returns where 234 stands; otherwise NULL.
 * That lies past the cell's end if the space was taken as a separator. */
const char *cell_thousands(Cell cell);

/* Cuts off a comment, and the separators that spreadsheets pad a row with. Returns whether there
 * were any of those. */
bool cells_trim(char *line);

#endif
