/* Allocating and freeing a WispMatrix. */
#ifndef WISP_BASE_HOST_MATRIX_H
#define WISP_BASE_HOST_MATRIX_H

#include "base/error.h"

/* Both allocate a matrix of zeros. After a failure `values` is NULL, and freeing is still safe. */
WispMatrix host_matrix_dense(int64_t rows, int64_t cols, bool is_complex, WispError *error);
WispMatrix host_matrix_sparse(int64_t rows, int64_t cols, int64_t entries, bool is_complex,
                              WispError *error);
void host_matrix_free(WispMatrix *A);

/* The number of stored values. */
static inline int64_t host_matrix_entries(const WispMatrix *A) {
    return A->starts ? A->starts[A->rows] : A->rows * A->cols;
}

/* The number of doubles in one value. */
static inline int host_matrix_parts(const WispMatrix *A) {
    return A->is_complex ? 2 : 1;
}

#endif
