/* The kernel of the CSR matrix–vector product. */
#include "engine/complex.h"
#include "engine/kernel.h"

typedef struct {
    View starts, columns, values, x, y;
    int is_complex;
} SparseArgs;

INLINE Complex sparse_add_term(const SparseArgs *a, Complex sum, int n) {
    const Complex x = element_at(a->x, AT_AS(int32_t, a->columns, n), a->is_complex);
    return complex_add(sum,
                       element_times(element_at(a->values, n, a->is_complex), x, a->is_complex));
}

/* Two sums, so that an addition does not wait for the one before. */
KERNEL_BRANCHING(sparse_row, SparseArgs, TAG(is_complex, 2)) {
    Complex even = {0, 0}, odd = {0, 0};
    const int end = AT_AS(int32_t, a->starts, at.i + 1);
    int n = AT_AS(int32_t, a->starts, at.i);
    for (; n < end - 1; n += 2) {
        even = sparse_add_term(a, even, n);
        odd = sparse_add_term(a, odd, n + 1);
    }
    if (n < end)
        even = sparse_add_term(a, even, n);
    element_set(a->y, at.i, a->is_complex, complex_add(even, odd));
}
