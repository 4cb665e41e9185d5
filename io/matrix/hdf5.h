/* A matrix as a dataset of an HDF5 file. A dataset's name is NULL if the user gave none. */
#ifndef WISP_IO_MATRIX_HDF5_H
#define WISP_IO_MATRIX_HDF5_H

#include "base/atomic_file.h"
#include "io/hdf5/file.h"
#include "io/reader.h"

/* Leaves `A` to be freed either way. */
bool dataset_read(Reader *r, const char *dataset, WispMatrix *A);

/* Whether the dataset may be put into the file that is being replaced. */
bool dataset_can_write(const Replacement *file, const char *dataset, bool overwrite,
                       WispError *error);

/* Takes the dense transpose. A named dataset joins what the file holds; with no name it is /matrix
 * in a file of its own. */
bool dataset_write(const Replacement *file, const char *dataset, const WispMatrix *T,
                   WispError *error);

#endif
