#include "solvers/problem.h"

static bool check_finite(const WispMatrix *A, const char *name, WispError *error) {
    FOR_ENTRIES (n, i, j, A) {
        const Number z = host_matrix_value(A, n);
        if (!isfinite(creal(z)) || !isfinite(cimag(z)))
            return error_set(error, WISP_BAD_INPUT, "%s is not finite in row %lld, column %lld",
                             name, (long long)i + 1, (long long)j + 1);
    }
    return true;
}

/* Within the eighth root of the range, the squares of AᴴA's products are safe as they are. */
static int exponent_for(double norm) {
    const int safe = ilogb((double)REAL_MAX) / 8;
    const int exponent = norm == 0 ? 0 : isfinite(norm) ? -ilogb(norm) : -DBL_MAX_EXP;
    return exponent < -safe || exponent > safe ? exponent : 0;
}

static Problem transformed(Engine *e, Pool *pool, const WispMatrix *A, int exponent, Number shift,
                           bool is_complex) {
    WispError error = {0};
    const WispMatrix copy = host_matrix_shifted(A, exponent, shift, is_complex, &error);
    const double norm = copy.values ? host_matrix_norm(&copy, &error) : 0;
    return (Problem){pool_host_matrix(e, pool, copy, &error), exponent, .norm = norm};
}

bool problem_create(Engine *e, Pool *pool, Problem *p, const WispMatrix *A, bool is_complex,
                    const char *name, WispError *error) {
    if (!host_matrix_check(A, name, error))
        return false;
    *p = (Problem){.A = A, .norm = host_matrix_norm(A, error)};
    if (!isfinite(p->norm) && !check_finite(A, name, error))
        return false;
    if (exponent_for(p->norm) != 0 || (is_complex && !A->is_complex))
        *p = transformed(e, pool, A, exponent_for(p->norm), 0, is_complex || A->is_complex);
    p->is_hermitian = p->A && A->rows == A->cols && host_matrix_is_hermitian(p->A, p->asymmetry);
    return error_pass(error, engine_error(e)) && error->status == WISP_OK;
}

Problem problem_shifted(Engine *e, Pool *pool, const Problem *p, Number shift) {
    Problem shifted = shift == 0 ? *p : transformed(e, pool, p->A, 0, shift, p->A->is_complex);
    shifted.is_hermitian = p->is_hermitian && cimag(shift) == 0;
    return shifted;
}

bool problem_is_sparse_and_large(const Problem *p, int64_t elements) {
    const int64_t all = p->A->rows * p->A->cols;
    return all > elements && all / 10 > host_matrix_entries(p->A);
}

int64_t problem_nonpositive_row(const Problem *p) {
    for (int64_t i = 0; i < p->A->rows; i++)
        if (creal(host_matrix_at(p->A, i, i)) <= 0)
            return i;
    return -1;
}
