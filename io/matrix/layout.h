/* Between the orders in which files list a matrix, and that of a WispMatrix. */
#ifndef WISP_IO_MATRIX_LAYOUT_H
#define WISP_IO_MATRIX_LAYOUT_H

#include "base/host_matrix.h"
#include "io/reader.h"

typedef enum { GENERAL, SYMMETRIC, SKEW_SYMMETRIC, HERMITIAN } Symmetry;

/* Entries in any order. With a symmetry, each one off the diagonal also stands for its mirror. */
typedef struct {
    int64_t rows, cols, count;
    bool is_complex;
    Symmetry symmetry;
    const int32_t (*indices)[2]; /* row and column, from 0 */
    const double *values;
} Triplets;

/* These fail through the reader, and leave `A` to be freed either way. */

/* Sparse, with duplicates summed in the order given. */
bool matrix_from_triplets(Reader *r, const Triplets *t, WispMatrix *A);

/* `A` holds its lower triangle by columns, less the diagonal if skew, and is made whole. */
bool matrix_from_triangle(Reader *r, Symmetry symmetry, WispMatrix *A);

/* `A` holds its values by rows, and is put in order. */
bool matrix_to_column_major(Reader *r, WispMatrix *A);

/* Gives `A` the shape of an array of rank 0, 1 or 2. */
bool matrix_set_shape(Reader *r, int rank, const uint64_t shape[], WispMatrix *A);

/* Refuses a sparse matrix whose rows and columns would cost far more memory than its entries. */
bool matrix_check_sparse_size(Reader *r, int64_t rows, int64_t cols, int64_t entries);

/* Refuses a dense matrix that holds a NaN or an infinity. */
bool matrix_check_finite(Reader *r, const WispMatrix *A);

/* Aᵀ, dense, whose values are those of A by rows. */
WispMatrix arrange_transpose(const WispMatrix *A, WispError *error);

#endif
