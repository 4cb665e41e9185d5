/* Factorisations of a sparse matrix, and solves with them. On several ranks the first one factors
 * the whole matrix, and solves for all.
 *
 *     SparseFactors f = pool_sparse_factors(e, &pool, distribution_local(n), &A, FACTOR_GENERAL);
 *     if (f.forecast.bytes < f.forecast.free_bytes && sparse_factor(e, &f))
 *         sparse_solve(e, B, &f, MATRIX_PLAIN); */
#ifndef WISP_ENGINE_SPARSE_FACTORS_H
#define WISP_ENGINE_SPARSE_FACTORS_H

#include "base/factor_plan.h"
#include "engine/multivector.h"

typedef struct {
    Distribution rows;
    bool is_complex;
    FactorForecast forecast;
    struct FactorPlan *plan; /* the engine's own; NULL on the other ranks */
} SparseFactors;

/* Orders a square sparse matrix, and forecasts its factors without making them. Every rank passes
 * the whole of A, which must stay until it is factored. */
SparseFactors pool_sparse_factors(Engine *e, Pool *pool, Distribution rows, const WispMatrix *A,
                                  FactorKind kind);

/* Returns false if a pivot is zero, or for FACTOR_DEFINITE not positive. */
bool sparse_factor(Engine *e, const SparseFactors *f);

/* B = op(A)⁻¹ B, for a multivector B; op is plain or adjoint. */
void sparse_solve(Engine *e, Matrix B, const SparseFactors *f, MatrixOp op);

#endif
