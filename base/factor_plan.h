/* The plain data of a sparse factorisation. */
#ifndef WISP_BASE_FACTOR_PLAN_H
#define WISP_BASE_FACTOR_PLAN_H

#include "base/host_algebra.h"

/* What a factorisation may assume. The last three read only the lower triangle's values. */
typedef enum {
    FACTOR_GENERAL,   /* LU */
    FACTOR_SYMMETRIC, /* complex with A = Aᵀ: L D Lᵀ */
    FACTOR_HERMITIAN, /* L D Lᴴ, with pivots of order 1 and 2 */
    FACTOR_DEFINITE   /* Hermitian and positive definite: Cholesky's */
} FactorKind;

/* What the analysis of the pattern predicts. */
typedef struct {
    double operations, entries, bytes; /* real operations; entries of L */
    double free_bytes;                 /* where the factors would be */
    double epsilon;                    /* of their precision */
    bool is_band;
    char method[80]; /* such as "on the host by MUMPS, ordered by METIS" */
} FactorForecast;

/* Whether A's band is so narrow that factoring all of it beats an ordering. */
static inline bool factor_suits_band(const WispMatrix *A, FactorKind kind) {
    const Bandwidths b = host_matrix_bandwidths(A);
    const int64_t width = kind == FACTOR_DEFINITE ? b.below + 1 : 2 * b.below + b.above + 1;
    return (kind == FACTOR_DEFINITE || kind == FACTOR_GENERAL) && width <= 160 &&
           width * A->rows <= 40 * host_matrix_entries(A) && width * A->rows <= INT32_MAX;
}

#endif
