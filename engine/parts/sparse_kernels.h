/* The kernel of the CSR matrix–vector product. */
#include "engine/complex.h"
#include "engine/kernel.h"

typedef struct {
    View starts, columns, values, x, y;
    int is_complex;
} SparseArgs;

KERNEL_BY(sparse_row, SparseArgs, TAG(is_complex, 2)) {
    Complex sum = {0, 0};
    const int end = AT_AS(int32_t, a->starts, at.i + 1);
    for (int n = AT_AS(int32_t, a->starts, at.i); n < end; n++) {
        const Complex x = element_at(a->x, AT_AS(int32_t, a->columns, n), a->is_complex);
        const Complex entry = element_at(a->values, n, a->is_complex);
        sum = complex_add(sum, element_times(entry, x, a->is_complex));
    }
    element_set(a->y, at.i, a->is_complex, sum);
}
