/* NumPy's .npy files. */
#ifndef WISP_IO_MATRIX_NPY_H
#define WISP_IO_MATRIX_NPY_H

#include <zlib.h>

#include "io/reader.h"

#define NPY_MAGIC "\x93NUMPY"

/* Leaves `A` to be freed either way. */
bool npy_read(Reader *r, WispMatrix *A);

/* Takes the dense transpose. A failure stays in `out`. */
void npy_write(gzFile out, const WispMatrix *T);

#endif
