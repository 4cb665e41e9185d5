/* A user's matrix on the host, and what the solvers need to know of it. Every rank has the whole
 * matrix, but only its own elements of each vector. */
#ifndef WISP_SOLVERS_DRIVER_PROBLEM_H
#define WISP_SOLVERS_DRIVER_PROBLEM_H

#include "solvers/host_share.h"
#include "solvers/host_vector.h"
#include "solvers/transfer.h"

typedef struct Problem {
    const WispMatrix *A;
    double norm; /* ‖A‖₁ */
    bool is_hermitian;
    int64_t asymmetry[2];       /* if square but not Hermitian, a row and column where it differs */
    HostShare share;            /* with its columns, if A is not square */
    const struct Problem *mass; /* M of the eigenproblem A v = λ M v, or NULL for I */
} Problem;

/* Checks A, and copies it only to make it complex. Errors call it `name`. */
bool problem_create(Engine *e, Pool *pool, Problem *p, const WispMatrix *A, bool is_complex,
                    const char *name, WispError *error);

/* Shares the rows and the columns evenly among the engine's ranks. `request` holds `count` numbers
 * that, like the matrix, must be the same on all. */
bool problem_distribute(Engine *e, Pool *pool, Problem *p, const double *request, int count,
                        WispError *error);

/* Fails unless those numbers are the same on all ranks. */
bool problem_check_alike(Engine *e, const Problem *p, const double *request, int count,
                         WispError *error);

/* The exponent of two that scales the norm well inside Real's range, or 0 if it already is. */
int problem_safe_exponent(const Problem *p);

/* These return the Problem for 2^exponent A, for A − shift M, for −A, for Aᴴ, and for A with entry
 * (i, j) times 2^(rows[i] + cols[j]). Its matrix is NULL if the engine has failed. */
Problem problem_times_power(Engine *e, Pool *pool, const Problem *p, int exponent);
Problem problem_shifted(Engine *e, Pool *pool, const Problem *p, Number shift);
Problem problem_negated(Engine *e, Pool *pool, const Problem *p);
Problem problem_adjoint(Engine *e, Pool *pool, const Problem *p);
Problem problem_scaled(Engine *e, Pool *pool, const Problem *p, const int *rows, const int *cols);

/* Whether rows × cols exceeds `elements`, and under a tenth of the entries are stored. */
bool problem_is_sparse_and_large(const Problem *p, int64_t elements);

/* The least 1-norm of a row that is not zero, or 0 if there is none. */
double problem_min_row_norm(Engine *e, const Problem *p);

/* The first row whose diagonal is not positive, or −1. */
int64_t problem_nonpositive_row(const Problem *p);

/* Uploads this rank's rows. */
static inline Operator problem_operator(Engine *e, Pool *pool, const Problem *p) {
    return pool_operator(e, pool, p->share.own_rows, p->share.rows, p->share.cols);
}

/* Allocates zeros. The storage is NULL after a failure. */
static inline Accumulator pool_accumulator(Engine *e, Pool *pool, int64_t count) {
    return (Accumulator){count, pool_doubles(e, pool, accumulator_doubles(count))};
}

#endif
