/* The kernels of test_arrays.c. */
#include "engine/axis.h"
#include "engine/fixed.h"

typedef struct {
    MatrixView x;
    View sums;
    Wide scale;
} TestArrayArgs;

KERNEL_SUM_ALONG(test_sines, TestArrayArgs) {
    return (Wide)real_sin(MATRIX_AT(a->x, at)) / 3;
}

KERNEL_MAX_ALONG(test_most, TestArrayArgs) {
    return (Wide)MATRIX_AT(a->x, at);
}

KERNEL(test_deposit, TestArrayArgs) {
    fixed_add(a->sums, 0, (Wide)MATRIX_AT(a->x, at), a->scale);
}
