/* Reads MATLAB variables from MAT-files of version 7.3, which are HDF5 files. */
#ifndef WISP_IO_MATRIX_MATLAB_H
#define WISP_IO_MATRIX_MATLAB_H

#include "io/hdf5/file.h"
#include "io/reader.h"

/* Whether the file starts with MATLAB's banner of 512 bytes, and HDF5 follows. */
bool matlab_is_v73(Reader *r);

/* Whether it is a MAT-file of version 4 to 7. Version 4 has no banner, so it is known by its name.
 */
bool matlab_is_before_v73(Reader *r, bool is_named_mat);

/* Call the rest between h5_enter and h5_leave. */

/* Whether the named dataset or group is marked with a MATLAB class. */
bool matlab_is_variable(hid_t place, const char *name);

/* Whether the path leads into a variable, or into a group that MATLAB keeps for itself. */
bool matlab_is_internal(hid_t file, const char *path);

/* Reads a numeric or logical array, full or sparse. The caller frees `A`, even after a failure. */
bool matlab_read(Reader *r, hid_t file, hid_t variable, WispMatrix *A);

#endif
