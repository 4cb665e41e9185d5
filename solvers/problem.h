/* A user's matrix on the host, and what the solvers need to know of it. */
#ifndef WISP_SOLVERS_PROBLEM_H
#define WISP_SOLVERS_PROBLEM_H

#include "base/host_algebra.h"
#include "solvers/transfer.h"

typedef struct {
    const WispMatrix *A; /* 2^exponent times the user's: exact, and far from the limits of a Real */
    int exponent;
    double norm; /* ‖A‖₁ */
    bool is_hermitian;
    int64_t asymmetry[2]; /* if it is square and not Hermitian, a place that shows it */
} Problem;

/* Checks A, and copies it only to scale it or make it complex. Errors call it `name`. */
bool problem_create(Engine *e, Pool *pool, Problem *p, const WispMatrix *A, bool is_complex,
                    const char *name, WispError *error);

/* That of A − shift I, for the A in `p`. Its matrix is NULL if the engine has failed. */
Problem problem_shifted(Engine *e, Pool *pool, const Problem *p, Number shift);

/* Whether a dense copy is too much: of a sparse matrix, above `elements` and mostly zeros. */
bool problem_is_sparse_and_large(const Problem *p, int64_t elements);

/* The first row whose diagonal is not positive, or −1. */
int64_t problem_nonpositive_row(const Problem *p);

#endif
