/* The direct solvers of A x = b, and their condition estimate. */
#ifndef WISP_SOLVERS_DIRECT_H
#define WISP_SOLVERS_DIRECT_H

#include "engine/factors.h"

typedef struct {
    WispMethod method;
    bool is_wide; /* QR of a wide matrix, where the factors are those of Aᴴ */
    Factors factors;
    Array work;
    int64_t fault; /* 0, or the 1-based column at which the factorisation broke down */
} Direct;

/* Factors A in place by LU, Cholesky or QR, so A's storage then belongs to the result. */
Direct direct_create(Engine *e, Pool *pool, WispMethod method, Matrix A);

/* x = A⁻¹ b. QR gives the least-squares solution if A is tall, and the minimum-norm one if it is
 * wide. */
void direct_solve(Engine *e, const Direct *d, Array x, Array b);

/* Solves the normal equations from QR factors: x = (AᴴA)⁻¹ b if A is tall, and (A Aᴴ)⁻¹ b if it is
 * wide. */
void direct_solve_normal(Engine *e, const Direct *d, Array x, Array b);

/* Estimates the condition number ‖A‖₁ ‖A⁻¹‖₁ from below, given norm = ‖A‖₁. For QR it uses R⁻¹ in
 * place of A⁻¹. */
double direct_condition(Engine *e, const Direct *d, double norm);

/* The same with L A⁻¹ R in place of A⁻¹, given the diagonals of L and R. NULL stands for I. */
double direct_scaled_condition(Engine *e, const Direct *d, double norm, const double *left,
                               const double *right);

#endif
