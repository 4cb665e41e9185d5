#include "base/accumulator.h"

#include <math.h>
#include <string.h>

/* Part 0 is the real part, and part 1 the imaginary part. The first double says whether that is in
 * use. */
static int parts_of(Accumulator y) {
    return y.storage[0] == 0 ? 1 : 2;
}

static double *high_of(Accumulator y, int part) {
    return y.storage + 1 + y.count * 2 * part;
}

static double *low_of(Accumulator y, int part) {
    return high_of(y, part) + y.count;
}

static double part_of(Number z, int part) {
    return part ? cimag(z) : creal(z);
}

/* The exact rounding error a + b − sum of the floating-point sum (Knuth's TwoSum). */
static inline double sum_error(double a, double b, double sum) {
    const double b_rounded = sum - a;
    return (a - (sum - b_rounded)) + (b - b_rounded);
}

/* The exact rounding error a b − product of the floating-point product (Dekker's TwoProduct, with
 * Veltkamp's splitting). */
static inline double product_error(double a, double b, double product) {
#ifdef FP_FAST_FMA
    return fma(a, b, -product);
#else
    const double a_wide = a * (0x1p27 + 1), b_wide = b * (0x1p27 + 1);
    const double a_high = a_wide - (a_wide - a), b_high = b_wide - (b_wide - b);
    const double a_low = a - a_high, b_low = b - b_high;
    return a_high * b_high - product + a_high * b_low + a_low * b_high + a_low * b_low;
#endif
}

static inline void add_product(double *restrict high, double *restrict low, double a, double b) {
    const double product = a * b, sum = *high + product;
    *low += sum_error(*high, product, sum) + product_error(a, b, product);
    *high = sum;
}

/* Adds the product of the real or imaginary part of A and the real or imaginary part of x. */
static void add_parts(Accumulator y, double sign, const WispMatrix *A, int a_part, bool adjoint,
                      const Number *x, int x_part) {
    double *restrict high = high_of(y, a_part ^ x_part), *restrict low = low_of(y, a_part ^ x_part);
    if (A->starts || A->is_complex || adjoint) {
        const int parts = host_matrix_parts(A);
        FOR_ENTRIES (n, i, j, A)
            add_product(&high[adjoint ? j : i], &low[adjoint ? j : i],
                        A->values[n * parts + a_part], sign * part_of(x[adjoint ? i : j], x_part));
        return;
    }
    for (int64_t j = 0; j < A->cols; j++) {
        const double *restrict column = A->values + j * A->rows;
        const double factor = sign * part_of(x[j], x_part);
        for (int64_t i = 0; i < A->rows; i++)
            add_product(&high[i], &low[i], column[i], factor);
    }
}

static bool has_part(const Number *x, int64_t count, int part) {
    for (int64_t n = 0; n < count; n++)
        if (part_of(x[n], part) != 0)
            return true;
    return false;
}

/* Makes a high part the rounded value of its sum. */
static inline void renormalize(double *high, double *low, double sum, double error) {
    *high = sum + error;
    *low = sum_error(sum, error, *high);
}

void accumulator_expect(Accumulator y, bool is_complex) {
    if (is_complex && parts_of(y) == 1) {
        memset(high_of(y, 1), 0, 2 * (size_t)y.count * sizeof *y.storage);
        y.storage[0] = 1;
    }
}

void accumulator_set(Accumulator y, const Number *x) {
    y.storage[0] = x && has_part(x, y.count, 1);
    for (int part = 0; part < parts_of(y); part++) {
        double *restrict high = high_of(y, part), *restrict low = low_of(y, part);
        for (int64_t n = 0; n < y.count; n++) {
            high[n] = x ? part_of(x[n], part) : 0;
            low[n] = 0;
        }
    }
}

void accumulator_add(Accumulator y, double sign, const WispMatrix *A, bool adjoint,
                     const Number *x) {
    for (int x_part = 0; x_part < 2; x_part++) {
        if (!has_part(x, adjoint ? A->rows : A->cols, x_part))
            continue;
        accumulator_expect(y, x_part == 1 || A->is_complex);
        add_parts(y, sign, A, 0, adjoint, x, x_part);
        if (A->is_complex) /* i·i = −1, and the adjoint conjugates A */
            add_parts(y, (x_part == 1) != adjoint ? -sign : sign, A, 1, adjoint, x, x_part);
    }
    for (int part = 0; part < parts_of(y); part++) {
        double *high = high_of(y, part), *low = low_of(y, part);
        for (int64_t n = 0; n < y.count; n++)
            renormalize(&high[n], &low[n], high[n], low[n]);
    }
}

void accumulator_add_rows(Accumulator y, double sign, const WispMatrix *A, const Number *x,
                          int64_t first, int64_t end) {
    const int64_t step = host_matrix_parts(A);
    for (int part = 0; part < parts_of(y); part++) {
        double *high = high_of(y, part), *low = low_of(y, part);
        const double *same = (const double *)x + part, *other = (const double *)x + 1 - part;
        for (int64_t i = first; i < end; i++) {
            double sum = high[i], error = low[i];
            for (int64_t n = A->starts[i]; n < A->starts[i + 1]; n++)
                add_product(&sum, &error, sign * A->values[n * step],
                            same[2 * (int64_t)A->columns[n]]);
            for (int64_t n = A->starts[i]; A->is_complex && n < A->starts[i + 1]; n++)
                add_product(&sum, &error, (part ? sign : -sign) * A->values[2 * n + 1],
                            other[2 * (int64_t)A->columns[n]]);
            renormalize(&high[i], &low[i], sum, error);
        }
    }
}

void accumulator_add_multiple(Accumulator y, Number alpha, const Number *x) {
    accumulator_expect(y, cimag(alpha) != 0 || has_part(x, y.count, 1));
    for (int part = 0; part < parts_of(y); part++) {
        double *restrict high = high_of(y, part), *restrict low = low_of(y, part);
        for (int64_t n = 0; n < y.count; n++) {
            double sum = high[n], error = low[n];
            add_product(&sum, &error, creal(alpha), part_of(x[n], part));
            if (cimag(alpha) != 0)
                add_product(&sum, &error, part ? cimag(alpha) : -cimag(alpha),
                            part_of(x[n], 1 - part));
            renormalize(&high[n], &low[n], sum, error);
        }
    }
}

static void join_parts(Number *to, Accumulator y, const double *re, const double *im) {
    const bool is_complex = parts_of(y) == 2;
    for (int64_t n = 0; n < y.count; n++)
        to[n] = number_of(re[n], is_complex ? im[n] : 0);
}

void accumulator_high(Number *to, Accumulator y) {
    join_parts(to, y, high_of(y, 0), high_of(y, 1));
}

void accumulator_low(Number *to, Accumulator y) {
    join_parts(to, y, low_of(y, 0), low_of(y, 1));
}
