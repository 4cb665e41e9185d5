#include "base/accumulator.h"

#include <math.h>

/* Part 0 is the real part, and part 1 the imaginary part. */
static double *high_of(Accumulator y, int part) {
    return y.storage + y.count * 2 * part;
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

/* Makes each high part the rounded value of its sum. */
static void renormalize(double *restrict high, double *restrict low, int64_t count) {
    for (int64_t n = 0; n < count; n++) {
        const double sum = high[n] + low[n];
        low[n] = sum_error(high[n], low[n], sum);
        high[n] = sum;
    }
}

void accumulator_set(Accumulator y, const Number *x) {
    for (int part = 0; part < 2; part++)
        for (int64_t n = 0; n < y.count; n++) {
            high_of(y, part)[n] = x ? part_of(x[n], part) : 0;
            low_of(y, part)[n] = 0;
        }
}

void accumulator_add(Accumulator y, double sign, const WispMatrix *A, bool adjoint,
                     const Number *x) {
    for (int x_part = 0; x_part < 2; x_part++) {
        if (!has_part(x, adjoint ? A->rows : A->cols, x_part))
            continue;
        add_parts(y, sign, A, 0, adjoint, x, x_part);
        if (A->is_complex) /* i·i = −1, and the adjoint conjugates A */
            add_parts(y, (x_part == 1) != adjoint ? -sign : sign, A, 1, adjoint, x, x_part);
    }
    for (int part = 0; part < 2; part++)
        renormalize(high_of(y, part), low_of(y, part), y.count);
}

void accumulator_high(Number *to, Accumulator y) {
    for (int64_t n = 0; n < y.count; n++)
        to[n] = number_of(high_of(y, 0)[n], high_of(y, 1)[n]);
}

void accumulator_low(Number *to, Accumulator y) {
    for (int64_t n = 0; n < y.count; n++)
        to[n] = number_of(low_of(y, 0)[n], low_of(y, 1)[n]);
}
