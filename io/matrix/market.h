/* Matrix Market files. */
#ifndef WISP_IO_MATRIX_MARKET_H
#define WISP_IO_MATRIX_MARKET_H

#include <zlib.h>

#include "io/reader.h"

bool market_is_banner(const char *line);

/* Goes on from the banner, which is the line last read. Leaves `A` to be freed either way. */
bool market_read(Reader *r, const char *banner, WispMatrix *A);

/* As coordinates if sparse, else as an array. A failure stays in `out`. */
void market_write(gzFile out, const WispMatrix *A);

#endif
