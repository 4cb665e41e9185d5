/* Reads and writes a matrix as an HDF5 dataset. `dataset` is NULL if the user named none. */
#ifndef WISP_IO_MATRIX_HDF5_H
#define WISP_IO_MATRIX_HDF5_H

#include "base/atomic_file.h"
#include "io/hdf5/file.h"
#include "io/reader.h"

/* Reads the dataset or MATLAB variable. The caller frees `A`, even after a failure. */
bool hdf5_matrix_read(Reader *r, const char *dataset, WispMatrix *A);

/* Checks that the dataset may be written into the output file. */
bool hdf5_matrix_can_write(const AtomicFile *file, const char *dataset, bool overwrite,
                           WispError *error);

/* Writes the matrix whose dense transpose is `T`. A named dataset is added to the existing file.
 * With no name, a new file holds only /matrix. */
bool hdf5_matrix_write(const AtomicFile *file, const char *dataset, const WispMatrix *T,
                       WispError *error);

#endif
