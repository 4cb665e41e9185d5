/* Whether writing one matrix would destroy another. */
#ifndef WISP_IO_MATRIX_OVERLAP_H
#define WISP_IO_MATRIX_OVERLAP_H

#include "io/matrix/file_name.h"

/* They overlap if they are one file under any names, unless they are two datasets of it. */
bool matrix_names_overlap(const MatrixName *output, const MatrixName *input);

#endif
