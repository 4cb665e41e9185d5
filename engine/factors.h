/* LU, Cholesky and QR, in place, and solves with them. A solve overwrites its right-hand sides. */
#ifndef WISP_ENGINE_FACTORS_H
#define WISP_ENGINE_FACTORS_H

#include "engine/matrix.h"

typedef struct {
    Matrix A;
    Array extra; /* LU's pivots or QR's Householder factors, in the engine's own format */
} Factors;

/* Allocates what is needed to factor A. It can be reused whenever A is refilled. */
Factors pool_factors(Engine *e, Pool *pool, Matrix A);

/* P A = L U. Waits for the engine. Returns 0, or the 1-based column whose pivot is exactly zero. */
int64_t lu_factor(Engine *e, Factors lu);
void lu_solve(Engine *e, Matrix B, Factors lu, MatrixOp op); /* B = op(A)⁻¹ B */

/* A = L Lᴴ, from and into A's lower triangle. Waits, and returns 0, or the order of the first
 * leading minor that is not positive. */
int64_t cholesky_factor(Engine *e, Matrix A);
void cholesky_solve(Engine *e, Matrix B, Matrix L);

/* A = Q R, for rows ≥ cols. R is left in the upper triangle. */
void qr_factor(Engine *e, Factors qr);

/* B = op(Q) B, with the whole square Q; op is plain or adjoint. */
void qr_apply(Engine *e, Matrix B, Factors qr, MatrixOp op);

/* Solves the least-squares problem min ‖A X − B‖, and leaves X in the first rows of B. */
void qr_solve(Engine *e, Matrix B, Factors qr);

#endif
