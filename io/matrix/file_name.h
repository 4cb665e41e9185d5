/* Splits the name of a matrix file into a path, a format and an optional dataset. */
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
    const char *dataset; /* points into the name given, or is NULL */
    MatrixFormat format;
    char separator; /* of a table */
    bool is_gzipped;
} MatrixName;

MatrixName matrix_name(const char *name);

/* Checks that the name selects a writable format. If not, the error lists those formats. */
bool matrix_name_is_writable(const MatrixName *name, WispError *error);

#endif
