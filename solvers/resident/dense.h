/* Direct solves with a dense matrix that is on the engine. Only vectors of scales reach the host.
 */
#ifndef WISP_SOLVERS_RESIDENT_DENSE_H
#define WISP_SOLVERS_RESIDENT_DENSE_H

#include "engine/runtime/algebra.h"
#include "solvers/direct.h"

/* The factors of R (A − shift I) C, where the powers of two in R and C equilibrate it. */
typedef struct {
    Direct direct;
    Array row_scales, column_scales; /* either may be empty, for I */
    Array inverse_column_scales;
    double norm;      /* ‖·‖₁ of the scaled matrix; not finite if an entry is not */
    double condition; /* infinite if the factorisation broke down */
} DenseFactors;

DenseFactors dense_factor(Engine *e, Pool *pool, Oriented A, WispMethod method, Number shift);

/* X = A⁻¹B, by least squares or least norm if A is not square. It overwrites B. */
void dense_solve(Engine *e, const DenseFactors *f, Matrix X, Matrix B);

/* The 1-norm of each column of X, or NULL after a failure. */
const double *dense_column_norms(Engine *e, Pool *pool, Matrix X);

/* Multiplies each row by its scale, if there are any. */
void dense_scale_rows(Engine *e, Matrix X, Array scales);

#endif
