/* A vector of compensated (double-double) sums, for residuals whose terms cancel. Ogita, Rump and
 * Oishi, SIAM J. Sci. Comput. 26 (2005). */
#ifndef WISP_BASE_ACCUMULATOR_H
#define WISP_BASE_ACCUMULATOR_H

#include "base/host_algebra.h"

/* Its storage starts as accumulator_doubles(count) zeros. The half for imaginary parts is not
 * touched until there are some. */
typedef struct {
    int64_t count;
    double *storage;
} Accumulator;

static inline int64_t accumulator_doubles(int64_t count) {
    return 4 * count + 1;
}

/* y = x, or zero if x is NULL. */
void accumulator_set(Accumulator y, const Number *x);

/* y += sign·A x, or sign·Aᴴx, for a sign of 1 or −1. Factors must be below 2⁹⁹⁵. */
void accumulator_add(Accumulator y, double sign, const WispMatrix *A, bool adjoint,
                     const Number *x);

/* The same for a sparse A and no adjoint, in parts that threads can share. First say whether A or x
 * may be complex. */
void accumulator_expect(Accumulator y, bool is_complex);
void accumulator_add_rows(Accumulator y, double sign, const WispMatrix *A, const Number *x,
                          int64_t first, int64_t end);

/* y += α x. */
void accumulator_add_multiple(Accumulator y, Number alpha, const Number *x);

/* The high part is y rounded to double, and the low part is the error of that rounding. */
void accumulator_high(Number *to, Accumulator y);
void accumulator_low(Number *to, Accumulator y);

#endif
