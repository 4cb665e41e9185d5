#include "base/host_matrix.h"

#include <stdlib.h>

#include "base/system.h"
#include "base/text.h"

static bool fits(const WispMatrix *A, double bytes, WispError *error) {
    const double free_bytes = bytes > 0x1p24 ? (double)host_free_bytes() : bytes;
    return bytes <= free_bytes ||
           error_set(error, WISP_BAD_INPUT, "a matrix of %lld×%lld needs %s, and %s are free",
                     (long long)A->rows, (long long)A->cols, text_of_bytes(bytes).text,
                     text_of_bytes(free_bytes).text);
}

WispMatrix host_matrix_dense(int64_t rows, int64_t cols, bool is_complex, WispError *error) {
    WispMatrix A = {.rows = rows, .cols = cols, .is_complex = is_complex};
    const int64_t size = host_matrix_parts(&A) * (int64_t)sizeof(double);
    if (fits(&A, (double)rows * (double)cols * (double)size, error))
        A.values = error_calloc(error, rows * cols, size);
    return A;
}

WispMatrix host_matrix_sparse(int64_t rows, int64_t cols, int64_t entries, bool is_complex,
                              WispError *error) {
    WispMatrix A = {.rows = rows, .cols = cols, .is_complex = is_complex};
    const int64_t size = host_matrix_parts(&A) * (int64_t)sizeof(double), index = sizeof(int32_t);
    if (!fits(&A, (double)entries * (double)(size + index) + (double)(rows * index), error))
        return A;
    A.starts = error_calloc(error, rows + 1, index);
    A.columns = error_calloc(error, entries + 1, index);
    A.values = error_calloc(error, entries + 1, size);
    if (!A.starts || !A.columns || !A.values)
        host_matrix_free(&A);
    return A;
}

void host_matrix_free(WispMatrix *A) {
    free(A->values);
    free(A->starts);
    free(A->columns);
    *A = (WispMatrix){0};
}
