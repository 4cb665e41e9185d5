#include "io/matrix/layout.h"

#include <math.h>
#include <stdlib.h>

/* What the real and the imaginary part are multiplied by across the diagonal. */
static const double mirror_signs[][2] = {
    [GENERAL] = {1, 1}, [SYMMETRIC] = {1, 1}, [SKEW_SYMMETRIC] = {-1, -1}, [HERMITIAN] = {1, -1}};

static void put(WispMatrix *A, int64_t k, const double *value, Symmetry mirror) {
    const int parts = host_matrix_parts(A);
    for (int part = 0; part < parts; part++)
        A->values[k * parts + part] = mirror_signs[mirror][part] * value[part];
}

static const double *value_at(const WispMatrix *A, int64_t k) {
    return A->values + k * host_matrix_parts(A);
}

static bool is_finite_at(const WispMatrix *A, int64_t k) {
    return isfinite(value_at(A, k)[0]) && isfinite(value_at(A, k)[A->is_complex]);
}

static bool has_mirror(const Triplets *t, int64_t k) {
    return t->symmetry != GENERAL && t->indices[k][0] != t->indices[k][1];
}

/* A counting sort. Each row fills from its end, which leaves starts[i] at its beginning. */
static void gather_rows(const Triplets *t, WispMatrix *A) {
    for (int64_t k = 0; k < t->count; k++)
        for (int side = 0; side <= has_mirror(t, k); side++)
            A->starts[t->indices[k][side]]++;
    for (int64_t i = 0; i < A->rows; i++)
        A->starts[i + 1] += A->starts[i];
    for (int64_t k = t->count - 1; k >= 0; k--)
        for (int side = 0; side <= has_mirror(t, k); side++) {
            const int32_t to = --A->starts[t->indices[k][side]];
            A->columns[to] = t->indices[k][!side];
            put(A, to, t->values + k * host_matrix_parts(A), side ? t->symmetry : GENERAL);
        }
}

typedef struct {
    int32_t column, order;
    double value[2];
} Entry;

static int compare_entries(const void *left, const void *right) {
    const Entry *a = left, *b = right;
    return a->column != b->column ? a->column - b->column : a->order - b->order;
}

static bool sort_row(Reader *r, WispMatrix *A, int32_t first, int32_t count, Buffer *scratch) {
    int32_t *const columns = A->columns + first, sorted = 1;
    while (sorted < count && columns[sorted - 1] <= columns[sorted])
        sorted++;
    if (sorted >= count)
        return true;
    scratch->size = 0;
    Entry *const row = reader_extend(r, scratch, (size_t)count * sizeof *row);
    if (!row)
        return false;
    for (int32_t k = 0; k < count; k++) {
        const double *const value = value_at(A, first + k);
        row[k] = (Entry){columns[k], k, {value[0], value[A->is_complex]}};
    }
    qsort(row, (size_t)count, sizeof *row, compare_entries);
    for (int32_t k = 0; k < count; k++) {
        columns[k] = row[k].column;
        put(A, first + k, row[k].value, GENERAL);
    }
    return true;
}

static bool sort_rows(Reader *r, WispMatrix *A) {
    Buffer scratch = {0};
    for (int64_t i = 0; i < A->rows; i++)
        if (!sort_row(r, A, A->starts[i], A->starts[i + 1] - A->starts[i], &scratch))
            break;
    free(scratch.data);
    return reader_ok(r);
}

static bool sum_duplicates(Reader *r, WispMatrix *A) {
    const int parts = host_matrix_parts(A);
    int32_t k = 0, kept = 0;
    for (int64_t i = 0; i < A->rows; i++) {
        for (const int32_t end = A->starts[i + 1]; k < end; kept++) {
            A->columns[kept] = A->columns[k];
            put(A, kept, value_at(A, k), GENERAL);
            while (++k < end && A->columns[k] == A->columns[kept])
                for (int part = 0; part < parts; part++)
                    A->values[(int64_t)kept * parts + part] += value_at(A, k)[part];
            if (!is_finite_at(A, kept))
                return reader_fail(r, "the entries at row %lld, column %d overflow when summed",
                                   (long long)i + 1, A->columns[kept] + 1);
        }
        A->starts[i + 1] = kept;
    }
    return true;
}

bool matrix_from_triplets(Reader *r, const Triplets *t, WispMatrix *A) {
    int64_t entries = t->count;
    for (int64_t k = 0; k < t->count; k++)
        entries += has_mirror(t, k);
    if (entries > INT32_MAX)
        return reader_fail(r, "%lld entries are more than the limit of %d", (long long)entries,
                           INT32_MAX);
    *A = host_matrix_sparse(t->rows, t->cols, entries, t->is_complex, &r->error);
    if (!A->values)
        return false;
    gather_rows(t, A);
    return sort_rows(r, A) && sum_duplicates(r, A);
}

bool matrix_from_triangle(Reader *r, Symmetry symmetry, WispMatrix *A) {
    WispMatrix triangle = *A;
    const int64_t n = A->rows;
    *A = host_matrix_dense(n, n, A->is_complex, &r->error);
    for (int64_t j = 0, k = 0; A->values && j < n; j++)
        for (int64_t i = j + (symmetry == SKEW_SYMMETRIC); i < n; i++, k++) {
            put(A, j + i * n, value_at(&triangle, k), symmetry);
            put(A, i + j * n, value_at(&triangle, k), GENERAL);
        }
    host_matrix_free(&triangle);
    return reader_ok(r);
}

/* In bands of rows, so that both sides stay in the cache. */
static void transpose_dense(const WispMatrix *A, WispMatrix *T) {
    enum { BAND = 16 };
    for (int64_t top = 0; top < A->rows; top += BAND)
        for (int64_t j = 0; j < A->cols; j++)
            for (int64_t i = top; i < top + BAND && i < A->rows; i++)
                put(T, j + i * A->cols, value_at(A, i + j * A->rows), GENERAL);
}

static void transpose_sparse(const WispMatrix *A, WispMatrix *T) {
    for (int64_t i = 0; i < A->rows; i++)
        for (int32_t k = A->starts[i]; k < A->starts[i + 1]; k++)
            put(T, A->columns[k] + i * A->cols, value_at(A, k), GENERAL);
}

WispMatrix matrix_dense_transpose(const WispMatrix *A, WispError *error) {
    WispMatrix T = host_matrix_dense(A->cols, A->rows, A->is_complex, error);
    if (T.values)
        (A->starts ? transpose_sparse : transpose_dense)(A, &T);
    return T;
}

bool matrix_to_column_major(Reader *r, WispMatrix *A) {
    if (A->rows == 1 || A->cols == 1)
        return true;
    WispMatrix T = {
        .rows = A->cols, .cols = A->rows, .is_complex = A->is_complex, .values = A->values};
    *A = matrix_dense_transpose(&T, &r->error);
    host_matrix_free(&T);
    return reader_ok(r);
}

bool matrix_set_shape(Reader *r, int rank, const uint64_t shape[], WispMatrix *A) {
    if (rank > 2)
        return reader_fail(r, "the array has %d dimensions; save a slice with one or two", rank);
    const uint64_t rows = rank > 0 ? shape[0] : 1, cols = rank > 1 ? shape[1] : 1;
    if (rows < 1 || cols < 1 || rows > INT32_MAX || cols > INT32_MAX)
        return reader_fail(r, "the array is %llu×%llu, but each side must be from 1 to %d",
                           (unsigned long long)rows, (unsigned long long)cols, INT32_MAX);
    A->rows = (int64_t)rows;
    A->cols = (int64_t)cols;
    return true;
}

bool matrix_check_sparse_size(Reader *r, int64_t rows, int64_t cols, int64_t entries) {
    enum { UNCHECKED_SIDE = 1 << 24, SIDE_PER_ENTRY = 16 };
    const int64_t side = rows > cols ? rows : cols;
    return side <= UNCHECKED_SIDE || side <= SIDE_PER_ENTRY * entries ||
           reader_fail(r,
                       "%lld×%lld is too large for its %lld entries: past a side of %d, there "
                       "must be one for every %d rows and columns; check the size",
                       (long long)rows, (long long)cols, (long long)entries, UNCHECKED_SIDE,
                       SIDE_PER_ENTRY);
}

bool matrix_check_finite(Reader *r, const WispMatrix *A) {
    for (int64_t k = 0; k < A->rows * A->cols; k++)
        if (!is_finite_at(A, k))
            return reader_fail(r, "element [%lld, %lld], counting from 0, is not a finite number",
                               (long long)(k % A->rows), (long long)(k / A->rows));
    return true;
}
