/* Building sparse matrices on the host, row by row, on all its threads. */
#ifndef WISP_SOLVERS_HOST_SPARSE_H
#define WISP_SOLVERS_HOST_SPARSE_H

#include "base/host_algebra.h"
#include "engine/array.h"

/* The sums of one row, in Gustavson's sparse accumulator. */
typedef struct {
    int32_t *marks; /* for each column, the last row that had it, counted from 1 */
    int32_t *columns;
    double *re, *im; /* for each column; `im` is NULL for a real matrix */
    int32_t mark, count;
} SparseRow;

static inline void row_add_real(SparseRow *row, int32_t j, double value) {
    if (row->marks[j] != row->mark) {
        row->marks[j] = row->mark;
        row->columns[row->count++] = j;
    }
    row->re[j] += value;
}

static inline void row_add(SparseRow *row, int32_t j, Number value) {
    row_add_real(row, j, creal(value));
    if (row->im)
        row->im[j] += cimag(value);
}

/* Adds the entries of row i, in any order. Several threads call it at once. */
typedef void RowFunction(const void *context, int64_t i, SparseRow *row);

/* These return a matrix that belongs to the pool, or NULL after a failure. */
const WispMatrix *pool_rows(Engine *e, Pool *pool, int64_t rows, int64_t cols, bool is_complex,
                            RowFunction *function, const void *context);

/* A itself if it is sparse, and else its entries that are not zero. */
const WispMatrix *pool_sparse(Engine *e, Pool *pool, const WispMatrix *A);
const WispMatrix *pool_adjoint(Engine *e, Pool *pool, const WispMatrix *A);

/* A B, and A + β B, of sparse matrices. */
const WispMatrix *pool_product(Engine *e, Pool *pool, const WispMatrix *A, const WispMatrix *B);
const WispMatrix *pool_sum(Engine *e, Pool *pool, const WispMatrix *A, Number beta,
                           const WispMatrix *B);

#endif
