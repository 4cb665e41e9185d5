/* Matrix Market files. */
#ifndef WISP_IO_MATRIX_MARKET_H
#define WISP_IO_MATRIX_MARKET_H

#include <zlib.h>

#include "io/reader.h"

bool market_is_banner(const char *line);

/* Reads the rest of the file after `banner`, the line last read. The caller frees `A`, even after a
 * failure. */
bool market_read(Reader *r, const char *banner, WispMatrix *A);

/* Writes a sparse matrix in coordinate format, and a dense one as an array. `out` keeps any
 * error. */
void market_write(gzFile out, const WispMatrix *A);

#endif
