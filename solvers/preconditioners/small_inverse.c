/* Gauss–Jordan elimination in place, on the greatest diagonal entry that is left, which keeps a
 * Hermitian matrix's inverse Hermitian. */
#include "solvers/preconditioners/small_inverse.h"

#include "solvers/host_sparse.h"
#include "solvers/transfer.h"

typedef struct {
    int64_t n;
    Number *a;     /* by rows */
    double *sizes; /* the 1-norm of each row at the start */
    bool *is_done;
} Inversion;

/* Returns −1 if all that are left are negligible. */
static int64_t best_pivot(const Inversion *v) {
    int64_t best = -1;
    double greatest = fmax(1e-11, 4 * (double)REAL_EPSILON);
    for (int64_t k = 0; k < v->n; k++) {
        const double size = number_modulus(v->a[k * v->n + k]) / v->sizes[k];
        if (!v->is_done[k] && size > greatest) {
            greatest = size;
            best = k;
        }
    }
    return best;
}

static void eliminate(const Inversion *v, int64_t k) {
    Number *pivot_row = v->a + k * v->n;
    const Number inverse = 1 / pivot_row[k];
    pivot_row[k] = 1;
    for (int64_t j = 0; j < v->n; j++)
        pivot_row[j] *= inverse;
    for (Number *row = v->a; row < v->a + v->n * v->n; row += v->n) {
        const Number multiple = row[k];
        if (row == pivot_row || multiple == 0)
            continue;
        row[k] = 0;
        for (int64_t j = 0; j < v->n; j++)
            row[j] -= multiple * pivot_row[j];
    }
    v->is_done[k] = true;
}

static void inverse_row(const void *context, int64_t i, SparseRow *row) {
    const Inversion *v = context;
    for (int32_t j = 0; v->is_done[i] && j < v->n; j++)
        if (v->is_done[j])
            row_add(row, j, v->a[i * v->n + j]);
}

const WispMatrix *pool_small_inverse(Engine *e, Pool *pool, const WispMatrix *A) {
    Pool scratch = {0};
    const Inversion v = {A->rows, pool_numbers(e, &scratch, A->rows * A->rows),
                         pool_doubles(e, &scratch, A->rows), pool_host(e, &scratch, A->rows, NULL)};
    if (engine_ok(e)) {
        FOR_ENTRIES (n, i, j, A) {
            v.a[i * v.n + j] = host_matrix_value(A, n);
            v.sizes[i] += number_modulus(host_matrix_value(A, n));
        }
        for (int64_t k = best_pivot(&v); k >= 0; k = best_pivot(&v))
            eliminate(&v, k);
    }
    const WispMatrix *inverse = pool_rows(e, pool, v.n, v.n, A->is_complex, inverse_row, &v);
    pool_free(e, &scratch);
    return inverse;
}
