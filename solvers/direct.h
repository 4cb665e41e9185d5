/* The direct solvers of A x = b, and their condition estimate. */
#ifndef WISP_SOLVERS_DIRECT_H
#define WISP_SOLVERS_DIRECT_H

#include "engine/factors.h"
#include "engine/sparse_factors.h"

typedef struct {
    WispMethod method;
    bool is_wide; /* QR of a wide matrix, where the factors are those of Aᴴ */
    Factors factors;
    const SparseFactors *sparse; /* in their place, or NULL */
    Distribution rows;           /* of the square factors */
    Array work;
    /* 0, or the 1-based column at which the factorisation broke down; −1 if that is not known. */
    int64_t fault;
} Direct;

/* Factors A in place by LU, Cholesky or QR, so A's storage then belongs to the result. */
Direct direct_create(Engine *e, Pool *pool, WispMethod method, Matrix A);

/* Makes the factors that have been forecast, which must outlive the result. */
Direct direct_create_sparse(Engine *e, Pool *pool, const SparseFactors *factors);

/* x = A⁻¹ b. QR gives the least-squares solution if A is tall, and the minimum-norm one if it is
 * wide. */
void direct_solve(Engine *e, const Direct *d, Array x, Array b);

/* X = A⁻¹X, for all its columns at once. From the QR factors of a rectangle it solves the normal
 * equations: X = (AᴴA)⁻¹X if A is tall, and (A Aᴴ)⁻¹X if it is wide. */
void direct_solve_block(Engine *e, const Direct *d, Matrix X);

/* The machine epsilon of the factors. */
static inline double direct_epsilon(const Direct *d) {
    return d->sparse ? d->sparse->forecast.epsilon : (double)REAL_EPSILON;
}

/* Estimates the condition number ‖A‖₁ ‖A⁻¹‖₁ from below, given norm = ‖A‖₁. For QR it uses R⁻¹ in
 * place of A⁻¹. */
double direct_condition(Engine *e, const Direct *d, double norm);

/* The same with L A⁻¹ R in place of A⁻¹, given this rank's diagonals of L and R. NULL stands for I.
 */
double direct_scaled_condition(Engine *e, const Direct *d, double norm, const double *left,
                               const double *right);

#endif
