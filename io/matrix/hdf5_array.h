/* Reads a numeric HDF5 dataset. Call these between h5_enter and h5_leave. */
#ifndef WISP_IO_MATRIX_HDF5_ARRAY_H
#define WISP_IO_MATRIX_HDF5_ARRAY_H

#include "io/hdf5/file.h"
#include "io/reader.h"

/* Reads the dataset into `A`, with its first axis as the rows. The values stay in the file's
 * row-major order. The caller frees `A`, even after a failure. */
bool hdf5_array_read(Reader *r, hid_t file, hid_t set, WispMatrix *A);

/* A compound type of two doubles with these names. The caller closes it. */
hid_t hdf5_complex_type(const char *real, const char *imaginary);

#endif
