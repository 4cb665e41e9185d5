/* Converts between the layouts in matrix files and those of WispMatrix: CSR or column-major. */
#ifndef WISP_IO_MATRIX_LAYOUT_H
#define WISP_IO_MATRIX_LAYOUT_H

#include "base/host_matrix.h"
#include "io/reader.h"

typedef enum { GENERAL, SYMMETRIC, SKEW_SYMMETRIC, HERMITIAN } Symmetry;

/* A matrix in coordinate (COO) form, in any order. With a symmetry, each off-diagonal entry also
 * stands for its mirror image. */
typedef struct {
    int64_t rows, cols, count;
    bool is_complex;
    Symmetry symmetry;
    const int32_t (*indices)[2]; /* row and column, from 0 */
    const double *values;
} Triplets;

/* These report errors through the reader. The caller frees `A`, even after a failure. */

/* Builds a CSR matrix. Duplicate entries are summed in the order given. */
bool matrix_from_triplets(Reader *r, const Triplets *t, WispMatrix *A);

/* Expands `A` from its packed lower triangle, stored by columns, to a full matrix. A skew-symmetric
 * triangle omits the diagonal. */
bool matrix_from_triangle(Reader *r, Symmetry symmetry, WispMatrix *A);

/* Reorders the values of `A` from row-major to column-major. */
bool matrix_to_column_major(Reader *r, WispMatrix *A);

/* Gives `A` the shape of an array of rank 0, 1 or 2. */
bool matrix_set_shape(Reader *r, int rank, const uint64_t shape[], WispMatrix *A);

/* Refuses a sparse matrix whose rows and columns would cost far more memory than its entries. */
bool matrix_check_sparse_size(Reader *r, int64_t rows, int64_t cols, int64_t entries);

/* Refuses a dense matrix that holds a NaN or an infinity. */
bool matrix_check_finite(Reader *r, const WispMatrix *A);

/* Returns Aᵀ as a dense matrix, whose values are those of A in row-major order. */
WispMatrix matrix_dense_transpose(const WispMatrix *A, WispError *error);

#endif
