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

bool csr_check(Engine *e, const char *call, Distribution rows, int64_t cols, const int32_t *starts,
               const int32_t *columns) {
    if (!(rows.whole > 0 && cols > 0 && rows.whole < INT_MAX && cols < INT_MAX))
        engine_fail(e, WISP_BAD_INPUT, call, "there is no matrix of %lld×%lld",
                    (long long)rows.whole, (long long)cols);
    if (!engine_ok(e))
        return false;
    const int64_t bad = first_bad_row(rows.count, cols, starts, columns);
    if (bad < rows.count)
        engine_fail(e, WISP_BAD_INPUT, call, "row %lld is out of order or out of range",
                    (long long)rows.first + bad);
    return engine_ok(e);
}

Csr pool_csr(Engine *e, Pool *pool, int64_t rows, int64_t cols, const int32_t *starts,
             const int32_t *columns, const void *values, int64_t size) {
    Csr A = {.rows = rows, .cols = cols, .values.size = size};
    if (!csr_check(e, __func__, distribution_local(rows), cols, starts, columns))
        return A;
    A.starts = pool_upload(e, pool, starts, rows + 1, sizeof *starts);
    A.columns = pool_upload(e, pool, columns, starts[rows], sizeof *columns);
    A.values = pool_upload(e, pool, values, starts[rows], size);
    if (engine_check_elements(e, __func__, A.values, A.values, 0) && A.values.count > 0)
        A.plan = sparse_plan(e, pool, &A);
    return A;
}

bool csr_check_operands(Engine *e, const char *call, Array y, const Csr *A, Array x) {
    if (y.count != A->rows || x.count != A->cols)
        engine_fail(e, WISP_BAD_INPUT, call,
                    "a matrix of %lld×%lld does not take %lld elements to %lld", (long long)A->rows,
                    (long long)A->cols, (long long)x.count, (long long)y.count);
    return engine_check_elements(e, call, A->values, x, 0) &&
           engine_check_elements(e, call, A->values, y, 0);
}

void csr_apply(Engine *e, Array y, const Csr *A, Array x) {
    if (!csr_check_operands(e, __func__, y, A, x))
        return;
    if (A->values.count > 0)
        sparse_apply(e, y, A, x);
    else
        array_clear(e, y);
}
