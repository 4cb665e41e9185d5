#include "engine/csr.h"

#include <limits.h>

#include "engine/binding.h"

/* The first row that is out of order or out of range, or `rows` if there is none. */
static int64_t first_bad_row(int64_t rows, int64_t cols, const int32_t *starts,
                             const int32_t *columns) {
    for (int64_t i = 0; i < rows; i++) {
        if (starts[0] != 0 || starts[i + 1] < starts[i] || starts[i + 1] > starts[rows])
            return i;
        for (int32_t n = starts[i], before = -1; n < starts[i + 1]; before = columns[n++])
            if (columns[n] <= before || columns[n] >= cols)
                return i;
    }
    return rows;
}

Csr pool_csr(Engine *e, Pool *pool, int64_t rows, int64_t cols, const int32_t *starts,
             const int32_t *columns, const void *values, int64_t size) {
    Csr A = {.rows = rows, .cols = cols, .values.size = size};
    if (!ENGINE_REQUIRE(e, rows > 0 && cols > 0 && rows < INT_MAX && cols < INT_MAX,
                        "there is no matrix of %lld×%lld", (long long)rows, (long long)cols))
        return A;
    const int64_t bad = first_bad_row(rows, cols, starts, columns);
    if (!ENGINE_REQUIRE(e, bad == rows, "row %lld is out of order or out of range", (long long)bad))
        return A;
    A.starts = pool_upload(e, pool, starts, rows + 1, sizeof *starts);
    A.columns = pool_upload(e, pool, columns, starts[rows], sizeof *columns);
    A.values = pool_upload(e, pool, values, starts[rows], size);
    if (engine_check_elements(e, __func__, A.values, A.values, 0) && A.values.count > 0)
        A.plan = sparse_plan(e, pool, &A);
    return A;
}

void csr_apply(Engine *e, Array y, const Csr *A, Array x) {
    if (!ENGINE_REQUIRE(e, y.count == A->rows && x.count == A->cols,
                        "a matrix of %lld×%lld does not take %lld elements to %lld",
                        (long long)A->rows, (long long)A->cols, (long long)x.count,
                        (long long)y.count) ||
        !engine_check_elements(e, __func__, A->values, x, 0) ||
        !engine_check_elements(e, __func__, A->values, y, 0))
        return;
    if (A->values.count > 0)
        sparse_apply(e, y, A, x);
    else
        array_clear(e, y);
}
