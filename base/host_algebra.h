/* Linear algebra on the host, in double. The solvers use it to choose a method and to verify the
 * result. */
#ifndef WISP_BASE_HOST_ALGEBRA_H
#define WISP_BASE_HOST_ALGEBRA_H

#include <math.h>

#include "base/host_matrix.h"
#include "base/number.h"

/* As cabs, but quick for a real number, and for any whose square is in range. */
static inline double number_modulus(Number z) {
    if (cimag(z) == 0)
        return fabs(creal(z));
    const double square = creal(z) * creal(z) + cimag(z) * cimag(z);
    return square > 0x1p-900 && square < 0x1p900 ? sqrt(square) : cabs(z);
}

/* 2^exponent z, without intermediate overflow. */
static inline Number number_scaled(Number z, int exponent) {
    if (exponent < -1022 || exponent > 1023)
        return number_of(ldexp(creal(z), exponent), ldexp(cimag(z), exponent));
    const union {
        uint64_t bits;
        double value;
    } power = {(uint64_t)(exponent + 1023) << 52};
    return z * power.value;
}

static inline Number host_matrix_value(const WispMatrix *A, int64_t n) {
    return A->is_complex ? number_of(A->values[2 * n], A->values[2 * n + 1]) : A->values[n];
}

static inline void host_matrix_set(WispMatrix *A, int64_t n, Number z) {
    A->values[n * host_matrix_parts(A)] = creal(z);
    if (A->is_complex)
        A->values[2 * n + 1] = cimag(z);
}

/* Runs a statement for each stored value, number `n`, at row `i` and column `j`. */
#define FOR_ENTRIES(n, i, j, A)                                                               \
    for (int64_t line = 0, n = 0; line < ((A)->starts ? (A)->rows : (A)->cols); line++)       \
        for (int64_t end = (A)->starts ? (A)->starts[line + 1] : n + (A)->rows, i = 0, j = 0; \
             n < end && (i = (A)->starts ? line : n - line * (A)->rows,                       \
                        j = (A)->starts ? (A)->columns[n] : line, (void)i, (void)j, true);    \
             n++)

/* Checks that the sizes and indices form a valid WispMatrix. Error messages call it `name`. */
bool host_matrix_check(const WispMatrix *A, const char *name, WispError *error);

/* ‖A‖₁, the greatest sum of moduli in a column; not finite if a value is not, or it overflows. */
double host_matrix_norm(const WispMatrix *A, WispError *error);

Number host_matrix_at(const WispMatrix *A, int64_t i, int64_t j);

/* Whether a square A equals Aᴴ to rounding; if not, gives a row and a column where it differs. */
bool host_matrix_is_hermitian(const WispMatrix *A, int64_t where[2]);

/* Whether a square A equals Aᵀ exactly. */
bool host_matrix_is_symmetric(const WispMatrix *A);

/* How far the entries of a sparse A reach below and above its diagonal. */
typedef struct {
    int64_t below, above;
} Bandwidths;

Bandwidths host_matrix_bandwidths(const WispMatrix *A);

/* Whether every row sums to zero within the rounding of its entries, so that A·1 = 0. */
bool host_matrix_has_zero_row_sums(const WispMatrix *A);

/* Whether A is real, and no two entries off its diagonal differ in sign. */
bool host_matrix_has_one_sign(const WispMatrix *A);

/* y = |A| x, or |Aᴴ| x, where |A| holds the moduli of the entries. */
void host_matrix_abs_apply(double *y, const WispMatrix *A, bool adjoint, const double *x);

/* Both allocate a new matrix: Aᴴ, which is sparse if A is, and a dense copy of A. */
WispMatrix host_matrix_adjoint(const WispMatrix *A, WispError *error);
WispMatrix host_matrix_densified(const WispMatrix *A, WispError *error);

/* 2^exponent A − shift I, sparse if A is. */
WispMatrix host_matrix_shifted(const WispMatrix *A, int exponent, Number shift, bool is_complex,
                               WispError *error);

/* A copy of A with entry (i, j) times 2^(rows[i] + cols[j]), sparse if A is. */
WispMatrix host_matrix_scaled(const WispMatrix *A, const int *rows, const int *cols,
                              WispError *error);

Number numbers_dot(const Number *x, const Number *y, int64_t count); /* xᴴy */

void numbers_add(Number *y, Number alpha, const Number *x, int64_t count); /* y += α x */

bool numbers_are_real(const Number *x, int64_t count);

/* The greatest |xₙ|, each times weights[n] unless `weights` is NULL. */
double numbers_max_abs(const Number *x, const double *weights, int64_t count);

/* ‖x‖₂, without intermediate overflow. */
double numbers_norm(const Number *x, int64_t count);

#endif
