#include "solvers/preconditioners/jacobi.h"

#include "solvers/transfer.h"

/* It overwrites d. */
static Operator pool_reciprocals(Engine *e, Pool *pool, Number *d, Distribution rows,
                                 bool is_complex) {
    Array *inverse = pool_host(e, pool, sizeof *inverse, NULL);
    if (!inverse || !d)
        return (Operator){0};
    for (int64_t i = 0; i < rows.count; i++)
        d[i] = cimag(d[i]) != 0                       ? 1 / d[i]
               : fabs(creal(d[i])) > (double)REAL_MIN ? 1 / creal(d[i])
                                                      : 1;
    *inverse = pool_multivector(e, pool, rows, 1, element_size(is_complex)).values;
    numbers_upload(e, *inverse, d);
    return operator_of_diagonal(inverse);
}

Operator pool_jacobi(Engine *e, Pool *pool, const HostShare *A, bool definite) {
    Pool scratch = {0};
    const WispMatrix *own = A->own_rows;
    Number *d = pool_numbers(e, &scratch, A->rows.count);
    if (d)
        FOR_ENTRIES (n, i, j, own) {
            const double size = number_modulus(host_matrix_value(own, n));
            d[i] = size > creal(d[i]) ? size : d[i];
        }
    for (int64_t i = 0; d && i < own->rows; i++) {
        const Number diagonal = host_matrix_at(own, i, A->rows.first + i);
        if (number_modulus(diagonal) > 1e-6 * creal(d[i]))
            d[i] = definite ? number_modulus(diagonal) : diagonal;
    }
    const Operator M = pool_reciprocals(e, pool, d, A->rows, d && own->is_complex);
    pool_free(e, &scratch);
    return M;
}

Operator pool_normal_jacobi(Engine *e, Pool *pool, const HostShare *A) {
    Pool scratch = {0};
    const bool is_wide = A->rows.whole < A->cols.whole;
    const Distribution rows = is_wide ? A->rows : A->cols;
    const WispMatrix *own = is_wide ? A->own_rows : A->own_columns;
    Number *d = pool_numbers(e, &scratch, rows.count);
    if (d)
        FOR_ENTRIES (n, i, j, own)
            d[is_wide ? i : j] +=
                creal(host_matrix_value(own, n) * conj(host_matrix_value(own, n)));
    const Operator M = pool_reciprocals(e, pool, d, rows, d && own->is_complex);
    pool_free(e, &scratch);
    return M;
}
