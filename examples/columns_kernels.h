/* The kernels of columns.c. */
#include "engine/axis.h"

typedef struct {
    MatrixView x;
    Broadcast squares;
} ColumnArgs;

KERNEL_SUM_ALONG(sum_squares, ColumnArgs) {
    return wide_product(MATRIX_AT(a->x, at), MATRIX_AT(a->x, at));
}

/* A column of zeros stays as it is. */
KERNEL(divide_by_norm, ColumnArgs) {
    const Real norm = (Real)sqrt(broadcast_wide(a->squares, at));
    MATRIX_AT(a->x, at) /= norm == 0 ? 1 : norm;
}
