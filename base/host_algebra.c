#include "base/host_algebra.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool is_sorted_row(const WispMatrix *A, int64_t i) {
    for (int32_t n = A->starts[i], before = -1; n < A->starts[i + 1]; before = A->columns[n++])
        if (A->columns[n] <= before || A->columns[n] >= A->cols)
            return false;
    return true;
}

bool host_matrix_check(const WispMatrix *A, const char *name, WispError *error) {
    if (A->rows < 1 || A->cols < 1 || A->rows > INT32_MAX || A->cols > INT32_MAX || !A->values ||
        (A->starts && (!A->columns || A->starts[0] != 0)))
        return error_set(error, WISP_BAD_INPUT, "%s is not a valid matrix: its size is %lld×%lld%s",
                         name, (long long)A->rows, (long long)A->cols,
                         A->values ? "" : ", with no values");
    for (int64_t i = 0; A->starts && i < A->rows; i++)
        if (A->starts[i] > A->starts[i + 1] || A->starts[i + 1] > A->starts[A->rows] ||
            !is_sorted_row(A, i))
            return error_set(error, WISP_BAD_INPUT,
                             "%s: the columns of row %lld are out of range or out of order", name,
                             (long long)i);
    return true;
}

/* Σ |x|, in independent partial sums so that the compiler can vectorise it. */
static double sum_of_moduli(const double *x, int64_t count) {
    enum { LANES = 8 };
    double lanes[LANES] = {0}, sum = 0;
    int64_t n = 0;
    for (; n + LANES <= count; n += LANES)
        for (int lane = 0; lane < LANES; lane++)
            lanes[lane] += fabs(x[n + lane]);
    for (int lane = 0; lane < LANES; lane++)
        sum += lanes[lane] + (n + lane < count ? fabs(x[n + lane]) : 0);
    return sum;
}

double host_matrix_norm(const WispMatrix *A, WispError *error) {
    double *sums = error_calloc(error, A->cols, sizeof *sums), norm = 0;
    if (!sums)
        return 0;
    if (A->starts || A->is_complex) {
        FOR_ENTRIES (n, i, j, A)
            sums[j] += number_modulus(host_matrix_value(A, n));
    } else {
        for (int64_t j = 0; j < A->cols; j++)
            sums[j] = sum_of_moduli(A->values + j * A->rows, A->rows);
    }
    for (int64_t j = 0; j < A->cols; j++)
        norm = sums[j] > norm || isnan(sums[j]) ? sums[j] : norm;
    free(sums);
    return norm;
}

Number host_matrix_at(const WispMatrix *A, int64_t i, int64_t j) {
    if (!A->starts)
        return host_matrix_value(A, i + j * A->rows);
    int32_t low = A->starts[i], high = A->starts[i + 1];
    while (low < high) {
        const int32_t middle = low + (high - low) / 2;
        if (A->columns[middle] == j)
            return host_matrix_value(A, middle);
        if (A->columns[middle] < j)
            low = middle + 1;
        else
            high = middle;
    }
    return 0;
}

/* Whether A(i, j) equals conj(A(j, i)) to rounding. The tolerance also scales with the diagonal,
 * which is what bounds the rounding error of a product such as BᴴB. */
static bool is_mirrored(const WispMatrix *A, int64_t i, int64_t j, Number value) {
    const Number mirror = conj(host_matrix_at(A, j, i));
    if (value == mirror)
        return true;
    const double diagonal =
        sqrt(cabs(host_matrix_at(A, i, i))) * sqrt(cabs(host_matrix_at(A, j, j)));
    return cabs(value - mirror) <= 64 * DBL_EPSILON * fmax(cabs(value), diagonal);
}

bool host_matrix_is_hermitian(const WispMatrix *A, int64_t where[2]) {
    FOR_ENTRIES (n, i, j, A)
        if ((A->starts || i >= j) && !is_mirrored(A, i, j, host_matrix_value(A, n))) {
            where[0] = i;
            where[1] = j;
            return false;
        }
    return true;
}

bool host_matrix_is_symmetric(const WispMatrix *A) {
    FOR_ENTRIES (n, i, j, A)
        if (host_matrix_value(A, n) != host_matrix_at(A, j, i))
            return false;
    return true;
}

Bandwidths host_matrix_bandwidths(const WispMatrix *A) {
    Bandwidths b = {0, 0};
    for (int64_t i = 0; i < A->rows; i++) {
        if (A->starts[i] == A->starts[i + 1])
            continue;
        const int64_t below = i - A->columns[A->starts[i]];
        const int64_t above = A->columns[A->starts[i + 1] - 1] - i;
        b = (Bandwidths){below > b.below ? below : b.below, above > b.above ? above : b.above};
    }
    return b;
}

bool host_matrix_has_zero_row_sums(const WispMatrix *A) {
    for (int64_t i = 0; i < A->rows; i++) {
        const int64_t end = A->starts ? A->starts[i + 1] : A->rows * A->cols;
        Number sum = 0;
        double size = 0;
        for (int64_t n = A->starts ? A->starts[i] : i; n < end; n += A->starts ? 1 : A->rows) {
            sum += host_matrix_value(A, n);
            size += number_modulus(host_matrix_value(A, n));
        }
        if (!(number_modulus(sum) <= 2 * DBL_EPSILON * size && isfinite(size)))
            return false;
    }
    return true;
}

bool host_matrix_has_one_sign(const WispMatrix *A) {
    if (A->is_complex)
        return false;
    bool positive = false, negative = false;
    FOR_ENTRIES (n, i, j, A) {
        positive |= i != j && A->values[n] > 0;
        negative |= i != j && A->values[n] < 0;
        if (positive && negative)
            return false;
    }
    return true;
}

/* Σ |a| x, vectorised as in sum_of_moduli. */
static double weighted_moduli(const double *a, const double *x, int64_t count) {
    enum { LANES = 8 };
    double lanes[LANES] = {0}, sum = 0;
    int64_t n = 0;
    for (; n + LANES <= count; n += LANES)
        for (int lane = 0; lane < LANES; lane++)
            lanes[lane] += fabs(a[n + lane]) * x[n + lane];
    for (int lane = 0; lane < LANES; lane++)
        sum += lanes[lane] + (n + lane < count ? fabs(a[n + lane]) * x[n + lane] : 0);
    return sum;
}

void host_matrix_abs_apply(double *restrict y, const WispMatrix *A, bool adjoint, const double *x) {
    memset(y, 0, (size_t)(adjoint ? A->cols : A->rows) * sizeof *y);
    if (A->starts || A->is_complex) {
        FOR_ENTRIES (n, i, j, A)
            y[adjoint ? j : i] += number_modulus(host_matrix_value(A, n)) * x[adjoint ? i : j];
    } else if (adjoint) {
        for (int64_t j = 0; j < A->cols; j++)
            y[j] = weighted_moduli(A->values + j * A->rows, x, A->rows);
    } else {
        for (int64_t j = 0; j < A->cols; j++)
            for (int64_t i = 0; i < A->rows; i++)
                y[i] += fabs(A->values[i + j * A->rows]) * x[j];
    }
}

/* Transposes by a counting sort on the columns. During the fill, starts[j + 1] is the next free
 * slot of row j. */
static WispMatrix sparse_adjoint(const WispMatrix *A, WispError *error) {
    WispMatrix B =
        host_matrix_sparse(A->cols, A->rows, host_matrix_entries(A), A->is_complex, error);
    if (!B.values)
        return B;
    FOR_ENTRIES (n, i, j, A)
        if (j + 2 <= B.rows)
            B.starts[j + 2]++;
    for (int64_t j = 2; j <= B.rows; j++)
        B.starts[j] += B.starts[j - 1];
    FOR_ENTRIES (n, i, j, A) {
        const int32_t place = B.starts[j + 1]++;
        B.columns[place] = (int32_t)i;
        host_matrix_set(&B, place, conj(host_matrix_value(A, n)));
    }
    return B;
}

WispMatrix host_matrix_adjoint(const WispMatrix *A, WispError *error) {
    if (A->starts)
        return sparse_adjoint(A, error);
    WispMatrix B = host_matrix_dense(A->cols, A->rows, A->is_complex, error);
    enum { BAND = 16 }; /* columns of A that are read together, to fill B's cache lines */
    for (int64_t first = 0; B.values && first < A->cols; first += BAND)
        for (int64_t i = 0; i < A->rows; i++)
            for (int64_t j = first; j < first + BAND && j < A->cols; j++)
                host_matrix_set(&B, j + i * B.rows, conj(host_matrix_value(A, i + j * A->rows)));
    return B;
}

WispMatrix host_matrix_densified(const WispMatrix *A, WispError *error) {
    WispMatrix B = host_matrix_dense(A->rows, A->cols, A->is_complex, error);
    if (B.values)
        FOR_ENTRIES (n, i, j, A)
            host_matrix_set(&B, i + j * B.rows, host_matrix_value(A, n));
    return B;
}

/* Appends an entry to row i, which must be the last row so far. If the row already ends in column
 * j, the value is added to that entry. */
static void append(WispMatrix *B, int64_t i, int64_t j, Number value) {
    int32_t *end = &B->starts[i + 1];
    if (*end == B->starts[i] || B->columns[*end - 1] != j)
        B->columns[(*end)++] = (int32_t)j;
    host_matrix_set(B, *end - 1, host_matrix_value(B, *end - 1) + value);
}

static void shift_row(WispMatrix *B, const WispMatrix *A, int64_t i, int exponent, Number shift) {
    int32_t n = A->starts[i];
    B->starts[i + 1] = B->starts[i];
    for (; n < A->starts[i + 1] && A->columns[n] <= i; n++)
        append(B, i, A->columns[n], number_scaled(host_matrix_value(A, n), exponent));
    if (shift != 0)
        append(B, i, i, -shift);
    for (; n < A->starts[i + 1]; n++)
        append(B, i, A->columns[n], number_scaled(host_matrix_value(A, n), exponent));
}

WispMatrix host_matrix_shifted(const WispMatrix *A, int exponent, Number shift, bool is_complex,
                               WispError *error) {
    const int64_t entries = host_matrix_entries(A) + (shift != 0 ? A->rows : 0);
    if (A->starts && entries > INT32_MAX) {
        error_set(error, WISP_BAD_INPUT, "with its shift, the matrix has 2³¹ entries or more");
        return (WispMatrix){0};
    }
    WispMatrix B = A->starts ? host_matrix_sparse(A->rows, A->cols, entries, is_complex, error)
                             : host_matrix_dense(A->rows, A->cols, is_complex, error);
    for (int64_t i = 0; B.values && A->starts && i < A->rows; i++)
        shift_row(&B, A, i, exponent, shift);
    if (B.values && !A->starts)
        FOR_ENTRIES (n, i, j, A)
            host_matrix_set(
                &B, n, number_scaled(host_matrix_value(A, n), exponent) - (i == j ? shift : 0));
    return B;
}

WispMatrix host_matrix_scaled(const WispMatrix *A, const int *rows, const int *cols,
                              WispError *error) {
    const int64_t entries = host_matrix_entries(A);
    WispMatrix B = A->starts ? host_matrix_sparse(A->rows, A->cols, entries, A->is_complex, error)
                             : host_matrix_dense(A->rows, A->cols, A->is_complex, error);
    if (B.values && A->starts) {
        memcpy(B.starts, A->starts, (size_t)(A->rows + 1) * sizeof *B.starts);
        memcpy(B.columns, A->columns, (size_t)entries * sizeof *B.columns);
    }
    if (B.values)
        FOR_ENTRIES (n, i, j, A)
            host_matrix_set(&B, n, number_scaled(host_matrix_value(A, n), rows[i] + cols[j]));
    return B;
}

/* These two spell the products out, since C's own test each one for a NaN. */
Number numbers_dot(const Number *x, const Number *y, int64_t count) {
    double re = 0, im = 0;
    for (int64_t n = 0; n < count; n++) {
        re += creal(x[n]) * creal(y[n]) + cimag(x[n]) * cimag(y[n]);
        im += creal(x[n]) * cimag(y[n]) - cimag(x[n]) * creal(y[n]);
    }
    return number_of(re, im);
}

void numbers_add(Number *y, Number alpha, const Number *x, int64_t count) {
    const double re = creal(alpha), im = cimag(alpha);
    for (int64_t n = 0; n < count; n++)
        y[n] += number_of(re * creal(x[n]) - im * cimag(x[n]), re * cimag(x[n]) + im * creal(x[n]));
}

bool numbers_are_real(const Number *x, int64_t count) {
    for (int64_t n = 0; n < count; n++)
        if (cimag(x[n]) != 0)
            return false;
    return true;
}

double numbers_max_abs(const Number *x, const double *weights, int64_t count) {
    double greatest = 0;
    for (int64_t n = 0; n < count; n++) {
        const double size = number_modulus(x[n]) * (weights ? weights[n] : 1);
        greatest = size > greatest ? size : greatest;
    }
    return greatest;
}

/* Vectorised as in sum_of_moduli. */
static double sum_of_squares(const double *x, int64_t count) {
    enum { LANES = 8 };
    double lanes[LANES] = {0}, sum = 0;
    int64_t n = 0;
    for (; n + LANES <= count; n += LANES)
        for (int lane = 0; lane < LANES; lane++)
            lanes[lane] += x[n + lane] * x[n + lane];
    for (int lane = 0; lane < LANES; lane++)
        sum += lanes[lane] + (n + lane < count ? x[n + lane] * x[n + lane] : 0);
    return sum;
}

double numbers_norm(const Number *x, int64_t count) {
    double sum = sum_of_squares((const double *)x, 2 * count);
    if (isnan(sum) || (sum > 0x1p-900 && isfinite(sum)) || numbers_max_abs(x, NULL, count) == 0)
        return sqrt(sum);
    sum = 0;
    for (int64_t n = 0; n < count; n++)
        sum = hypot(sum, cabs(x[n]));
    return sum;
}
