/* A user's matrix on the host, and what the solvers need to know of it. */
#ifndef WISP_SOLVERS_DRIVER_PROBLEM_H
#define WISP_SOLVERS_DRIVER_PROBLEM_H

#include "base/accumulator.h"
#include "solvers/transfer.h"

typedef struct {
    const WispMatrix *A;
    double norm; /* ‖A‖₁ */
    bool is_hermitian;
    int64_t asymmetry[2]; /* if it is square and not Hermitian, a place that shows it */
} Problem;

/* Checks A, and copies it only to make it complex. Errors call it `name`. */
bool problem_create(Engine *e, Pool *pool, Problem *p, const WispMatrix *A, bool is_complex,
                    const char *name, WispError *error);

/* The power of two that takes the norm far from the limits of a Real, or 0 if it is there. */
int problem_safe_exponent(const Problem *p);

/* Those of 2^exponent A − shift I, of Aᴴ, and of A with entry (i, j) times 2^(rows[i] + cols[j]).
 * The matrix is NULL if the engine has failed. */
Problem problem_shifted(Engine *e, Pool *pool, const Problem *p, int exponent, Number shift);
Problem problem_adjoint(Engine *e, Pool *pool, const Problem *p);
Problem problem_scaled(Engine *e, Pool *pool, const Problem *p, const int *rows, const int *cols);

/* Whether a dense copy is too much: of a sparse matrix, above `elements` and mostly zeros. */
bool problem_is_sparse_and_large(const Problem *p, int64_t elements);

/* Whether A is square with A·1 = 0, as a Laplacian with no fixed value is. */
static inline bool problem_has_constant_null_vector(const Problem *p) {
    return p->A->rows == p->A->cols && host_matrix_has_zero_row_sums(p->A);
}

/* The least 1-norm of a row that is not zero, or 0 if there is none. */
double problem_min_row_norm(Engine *e, const Problem *p);

/* The first row whose diagonal is not positive, or −1. */
int64_t problem_nonpositive_row(const Problem *p);

/* Zeros on the host; NULL after a failure. */
static inline double *pool_doubles(Engine *e, Pool *pool, int64_t count) {
    return pool_host(e, pool, count * (int64_t)sizeof(double), NULL);
}

static inline Accumulator pool_accumulator(Engine *e, Pool *pool, int64_t count) {
    return (Accumulator){count, pool_host(e, pool, count * ACCUMULATOR_BYTES, NULL)};
}

#endif
