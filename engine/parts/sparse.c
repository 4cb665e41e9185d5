/* The sparse product, as a kernel with a point for each row. */
#include "engine/binding.h"
#include "engine/parts/sparse_kernels.h"

struct CsrPlan *sparse_plan(Engine *e, Pool *pool, const Csr *A) {
    (void)e, (void)pool, (void)A;
    return NULL;
}

void sparse_apply(Engine *e, Array y, const Csr *A, Array x) {
    const SparseArgs args = {A->starts.view, A->columns.view, A->values.view,
                             x.view,         y.view,          array_is_complex(x)};
    LAUNCH_HEAVY(e, sparse_row, box_of((int)A->rows, 1, 1),
                 (int)(A->values.count / A->rows / 4) + 1, &args);
}
