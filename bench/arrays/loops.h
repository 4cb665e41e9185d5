/* The array library's rivals: OpenMP loops, each written for its one case. */
#ifndef WISP_BENCH_ARRAYS_LOOPS_H
#define WISP_BENCH_ARRAYS_LOOPS_H

#include "engine/real.h"

/* x and z are rows × cols, a is a row and y a column. */
typedef struct {
    int64_t rows, cols;
    const Real *a, *x, *y;
    Real *z;
    double *sums;
} Operands;

void loop_axpy(Operands o);
void loop_wave(Operands o);
void loop_column_sums(Operands o);
void loop_row_sums(Operands o);
void loop_slope(Operands o);

#endif
