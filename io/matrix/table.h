/* Text tables: a row of the matrix on each line. */
#ifndef WISP_IO_MATRIX_TABLE_H
#define WISP_IO_MATRIX_TABLE_H

#include <zlib.h>

#include "io/reader.h"

/* Reads a table, starting with `line`, the line last read or NULL. The caller frees `A`, even after
 * a failure. */
bool table_read(Reader *r, char *line, WispMatrix *A);

/* Writes the matrix whose dense transpose is `T`. `out` keeps any error. */
void table_write(gzFile out, const WispMatrix *T, char separator);

#endif
