/* Detects an output matrix that would overwrite an input. */
#ifndef WISP_IO_MATRIX_OVERLAP_H
#define WISP_IO_MATRIX_OVERLAP_H

#include "io/matrix/file_name.h"

/* Two names overlap if they lead to the same file, unless they select different datasets in it. */
bool matrix_names_overlap(const MatrixName *output, const MatrixName *input);

#endif
