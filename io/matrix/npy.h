/* NumPy's .npy files. */
#ifndef WISP_IO_MATRIX_NPY_H
#define WISP_IO_MATRIX_NPY_H

#include <zlib.h>

#include "io/reader.h"

#define NPY_MAGIC "\x93NUMPY"

/* Reads an array of rank 0, 1 or 2. The caller frees `A`, even after a failure. */
bool npy_read(Reader *r, WispMatrix *A);

/* Writes the matrix whose dense transpose is `T`. `out` keeps any error. */
void npy_write(gzFile out, const WispMatrix *T);

#endif
