/* What the name of a matrix file says: a path, a format, and perhaps a dataset. */
#ifndef WISP_IO_MATRIX_FILE_NAME_H
#define WISP_IO_MATRIX_FILE_NAME_H

#include <limits.h>

#include "base/error.h"

typedef enum {
    FORMAT_UNKNOWN,
    FORMAT_MARKET,
    FORMAT_NPY,
    FORMAT_HDF5,
    FORMAT_TABLE,
    FORMAT_MATLAB
} MatrixFormat;

typedef struct {
    char path[PATH_MAX];
    const char *dataset; /* within the name given, or NULL */
    MatrixFormat format;
    char separator; /* of a table */
    bool is_gzipped;
} MatrixName;

MatrixName matrix_name(const char *name);

/* Refuses a name that gives no format to write, and lists those that do. */
bool matrix_name_is_writable(const MatrixName *name, WispError *error);

#endif
