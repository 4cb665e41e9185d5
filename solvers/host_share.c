#include "solvers/host_share.h"

#include "engine/host_tasks.h"
#include "solvers/transfer.h"

static const WispMatrix *select_rows(Engine *e, Pool *pool, const WispMatrix *A, Distribution d) {
    if (d.count == d.whole)
        return A;
    WispMatrix *B = pool_host(e, pool, sizeof *B, NULL);
    int32_t *starts = pool_host(e, pool, (d.count + 1) * (int64_t)sizeof *starts, NULL);
    if (!starts)
        return NULL;
    const int64_t skipped = A->starts[d.first];
    for (int64_t i = 0; i <= d.count; i++)
        starts[i] = A->starts[d.first + i] - (int32_t)skipped;
    *B = (WispMatrix){d.count,       A->cols,
                      A->is_complex, A->values + skipped * host_matrix_parts(A),
                      starts,        A->columns + skipped};
    return B;
}

static WispMatrix select_columns(const WispMatrix *A, Distribution d, WispError *error) {
    int32_t count = 0;
    FOR_ENTRIES (n, i, j, A)
        count += j >= d.first && j < d.first + d.count;
    WispMatrix B = host_matrix_sparse(A->rows, d.count, count, A->is_complex, error);
    count = 0;
    for (int64_t i = 0; B.values && i < A->rows; B.starts[++i] = count)
        for (int32_t n = A->starts[i]; n < A->starts[i + 1]; n++)
            if (A->columns[n] >= d.first && A->columns[n] < d.first + d.count) {
                B.columns[count] = A->columns[n] - (int32_t)d.first;
                host_matrix_set(&B, count++, host_matrix_value(A, n));
            }
    return B;
}

HostShare pool_host_share(Engine *e, Pool *pool, const WispMatrix *A, Distribution rows,
                          Distribution cols) {
    return (HostShare){rows, cols, .own_rows = engine_ok(e) ? select_rows(e, pool, A, rows) : NULL};
}

void host_share_add_columns(Engine *e, Pool *pool, HostShare *share, const WispMatrix *A) {
    WispError error = {0};
    if (!share->own_columns && engine_ok(e))
        share->own_columns =
            share->cols.count == share->cols.whole
                ? A
                : pool_host_matrix(e, pool, select_columns(A, share->cols, &error), &error);
}

typedef struct {
    const WispMatrix *A;
    const void *x;
    Accumulator y;
    double sign;
    double *moduli;
} Product;

static void accumulate_rows(const void *context, int64_t first, int64_t end, int part) {
    (void)part;
    const Product *p = context;
    accumulator_add_rows(p->y, p->sign, p->A, p->x, first, end);
}

void host_share_accumulate(Engine *e, Accumulator y, double sign, const HostShare *A, bool adjoint,
                           const Number *x) {
    Pool pool = {0};
    const Number *whole = pool_gathered(e, &pool, adjoint ? A->rows : A->cols, x, sizeof *x);
    if (whole && !adjoint && A->own_rows->starts) {
        accumulator_expect(y, A->own_rows->is_complex || !numbers_are_real(whole, A->cols.whole));
        host_ranges_run(e, y.count, accumulate_rows,
                        &(Product){A->own_rows, whole, y, .sign = sign});
    } else if (whole) {
        accumulator_add(y, sign, adjoint ? A->own_columns : A->own_rows, adjoint, whole);
    }
    pool_free(e, &pool);
}

static void sum_moduli(const void *context, int64_t first, int64_t end, int part) {
    (void)part;
    const Product *p = context;
    const WispMatrix *A = p->A;
    const double *x = p->x;
    for (int64_t i = first; i < end; i++) {
        double sum = 0;
        for (int32_t n = A->starts[i]; n < A->starts[i + 1]; n++)
            sum += number_modulus(host_matrix_value(A, n)) * x[A->columns[n]];
        p->moduli[i] = sum;
    }
}

void host_share_abs_apply(Engine *e, double *y, const HostShare *A, bool adjoint, const double *x) {
    Pool pool = {0};
    const double *whole = pool_gathered(e, &pool, adjoint ? A->rows : A->cols, x, sizeof *x);
    if (whole && !adjoint && A->own_rows->starts)
        host_ranges_run(e, A->rows.count, sum_moduli, &(Product){A->own_rows, whole, .moduli = y});
    else if (whole)
        host_matrix_abs_apply(y, adjoint ? A->own_columns : A->own_rows, adjoint, whole);
    pool_free(e, &pool);
}
