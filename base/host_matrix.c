#include "base/host_matrix.h"

#include <stdlib.h>

#include "base/platform.h"
#include "base/system.h"
#include "base/text.h"

static bool fits(const WispMatrix *A, double bytes, WispError *error) {
    const double free_bytes = bytes > 0x1p24 ? (double)host_free_bytes() : bytes;
    return bytes <= free_bytes ||
           error_set(error, WISP_BAD_INPUT, "a matrix of %lld×%lld needs %s, and %s are free",
                     (long long)A->rows, (long long)A->cols, text_of_bytes(bytes).text,
                     text_of_bytes(free_bytes).text);
}

static void *allocate(WispError *error, int64_t count, int64_t size) {
    return platform_prefer_huge_pages(error_calloc(error, count, size), count * size);
}

WispMatrix host_matrix_dense(int64_t rows, int64_t cols, bool is_complex, WispError *error) {
    WispMatrix A = {.rows = rows, .cols = cols, .is_complex = is_complex};
    const int64_t size = host_matrix_parts(&A) * (int64_t)sizeof(double);
    if (fits(&A, (double)rows * (double)cols * (double)size, error))
        A.values = allocate(error, rows * cols, size);
    return A;
}

WispMatrix host_matrix_sparse(int64_t rows, int64_t cols, int64_t entries, bool is_complex,
                              WispError *error) {
    WispMatrix A = {.rows = rows, .cols = cols, .is_complex = is_complex};
    const int64_t size = host_matrix_parts(&A) * (int64_t)sizeof(double), index = sizeof(int32_t);
    if (!fits(&A, (double)entries * (double)(size + index) + (double)(rows * index), error))
        return A;
    A.starts = allocate(error, rows + 1, index);
    A.columns = allocate(error, entries + 1, index);
    A.values = allocate(error, entries + 1, size);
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
