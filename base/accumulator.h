/* A vector of compensated (double-double) sums, for residuals whose terms cancel. Ogita, Rump and
 * Oishi, SIAM J. Sci. Comput. 26 (2005). */
#ifndef WISP_BASE_ACCUMULATOR_H
#define WISP_BASE_ACCUMULATOR_H

#include "base/host_algebra.h"

enum { ACCUMULATOR_BYTES = 4 * sizeof(double) }; /* of storage, for each element */

typedef struct {
    int64_t count;
    double *storage;
} Accumulator;

/* y = x, or zero if x is NULL. */
void accumulator_set(Accumulator y, const Number *x);

/* y += sign·A x, or sign·Aᴴx, for a sign of 1 or −1. Factors must be below 2⁹⁹⁵. */
void accumulator_add(Accumulator y, double sign, const WispMatrix *A, bool adjoint,
                     const Number *x);

/* The high part is y rounded to double, and the low part is the error of that rounding. */
void accumulator_high(Number *to, Accumulator y);
void accumulator_low(Number *to, Accumulator y);

#endif
