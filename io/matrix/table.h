/* Text tables: a row of the matrix on each line. */
#ifndef WISP_IO_MATRIX_TABLE_H
#define WISP_IO_MATRIX_TABLE_H

#include <zlib.h>

#include "io/reader.h"

/* Goes on from `line`, the one last read, if any. Leaves `A` to be freed either way. */
bool table_read(Reader *r, char *line, WispMatrix *A);

/* Takes the dense transpose. A failure stays in `out`. */
void table_write(gzFile out, const WispMatrix *T, char separator);

#endif
