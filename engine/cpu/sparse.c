/* The sparse product, as a kernel with a point for each row. */
#include "engine/cpu/cpu.h"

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

struct CsrPlan *sparse_plan(Engine *e, Pool *pool, const Csr *A) {
    (void)e, (void)pool, (void)A;
    return NULL;
}

void sparse_apply(Engine *e, Array y, const Csr *A, Array x) {
    const SparseArgs args = {A->starts.view, A->columns.view, A->values.view,
                             x.view,         y.view,          array_is_complex(x)};
    LAUNCH(e, sparse_row, box_of((int)A->rows, 1, 1), &args);
}
