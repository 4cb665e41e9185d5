/* The direct solvers of A x = b, and how far to trust them. */
#ifndef WISP_SOLVERS_DIRECT_H
#define WISP_SOLVERS_DIRECT_H

#include "engine/factors.h"

typedef struct {
    WispMethod method;
    bool is_wide; /* then the factors are those of Aᴴ */
    Factors factors;
    Array work;
    int64_t fault; /* 0, or the column, from 1, where the factoring broke down */
} Direct;

/* By LU, Cholesky or QR. It takes over A's storage. */
Direct direct_create(Engine *e, Pool *pool, WispMethod method, Matrix A);

/* x = A⁻¹ b. By QR, the x of least residual if A is tall, and of least norm if it is wide. */
void direct_solve(Engine *e, const Direct *d, Array x, Array b);

/* By QR, x = (AᴴA)⁻¹ b if A is tall, and (A Aᴴ)⁻¹ b if it is wide. */
void direct_solve_normal(Engine *e, const Direct *d, Array x, Array b);

/* ‖A‖₁ ‖A⁻¹‖₁ from below, given the first of these; for QR, with R⁻¹ in place of A⁻¹. */
double direct_condition(Engine *e, const Direct *d, double norm);

/* The same with L A⁻¹ R in place of A⁻¹, given the diagonals of L and R. NULL stands for I. */
double direct_scaled_condition(Engine *e, const Direct *d, double norm, const double *left,
                               const double *right);

#endif
