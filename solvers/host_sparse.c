#include "solvers/host_sparse.h"

#include <stdlib.h>
#include <string.h>

#include "base/platform.h"
#include "engine/host_tasks.h"
#include "solvers/transfer.h"

/* The entries of the consecutive rows that one task builds. */
typedef struct {
    int32_t *columns;
    double *values;
    int64_t count, capacity;
    int64_t offset; /* of its first entry in the matrix */
    bool has_failed;
} Piece;

typedef struct {
    int64_t rows, cols, parts;
    RowFunction *function;
    const void *context;
    int32_t *lengths; /* of the rows */
    Piece *pieces;
    int piece_count;
    WispMatrix result;
} Assembly;

static int64_t first_row(const Assembly *a, int piece) {
    return a->rows * piece / a->piece_count;
}

static int compare_columns(const void *x, const void *y) {
    return *(const int32_t *)x - *(const int32_t *)y;
}

/* Most rows are short, and nearly in order. */
static void sort_columns(int32_t *columns, int32_t count) {
    if (count > 200) {
        qsort(columns, (size_t)count, sizeof *columns, compare_columns);
        return;
    }
    for (int32_t n = 1; n < count; n++) {
        const int32_t column = columns[n];
        int32_t to = n;
        for (; to > 0 && columns[to - 1] > column; to--)
            columns[to] = columns[to - 1];
        columns[to] = column;
    }
}

static bool resize(void **block, int64_t bytes) {
    void *larger = platform_prefer_huge_pages(realloc(*block, (size_t)bytes), bytes);
    *block = larger ? larger : *block;
    return larger;
}

/* Makes room for a row, and for the later ones if they are as long as those so far. */
static bool reserve(Piece *p, int64_t length, int64_t parts, double share_done) {
    const int64_t needed = p->count + length;
    if (needed <= p->capacity)
        return true;
    p->capacity = (int64_t)(1.25 * (double)needed * fmin(1 / share_done, 16));
    return resize((void **)&p->columns, p->capacity * (int64_t)sizeof *p->columns) &&
           resize((void **)&p->values, p->capacity * parts * (int64_t)sizeof *p->values);
}

/* Moves the row's sums to the piece, and leaves zeros in their place. */
static void take_row(Piece *p, const SparseRow *row) {
    sort_columns(row->columns, row->count);
    double *to = p->values + p->count * (row->im ? 2 : 1);
    for (int32_t n = 0; n < row->count; n++) {
        const int32_t j = p->columns[p->count + n] = row->columns[n];
        *to++ = row->re[j];
        row->re[j] = 0;
        if (row->im) {
            *to++ = row->im[j];
            row->im[j] = 0;
        }
    }
    p->count += row->count;
}

static void build_piece(const void *context, int index) {
    const Assembly *a = context;
    Piece p = {0};
    int32_t *indices = calloc((size_t)a->cols, 2 * sizeof *indices);
    double *sums = calloc((size_t)(a->cols * a->parts), sizeof *sums);
    p.has_failed = !indices || !sums;
    const int64_t first = first_row(a, index), end = first_row(a, index + 1);
    for (int64_t i = first; i < end && !p.has_failed; i++) {
        SparseRow row = {indices, indices + a->cols, sums, a->parts == 2 ? sums + a->cols : NULL,
                         .mark = (int32_t)i + 1};
        a->function(a->context, i, &row);
        a->lengths[i] = row.count;
        p.has_failed =
            !reserve(&p, row.count, a->parts, (double)(i + 1 - first) / (double)(end - first));
        if (!p.has_failed && row.count > 0)
            take_row(&p, &row);
    }
    a->pieces[index] = p;
    free(indices);
    free(sums);
}

static void copy_piece(const void *context, int index) {
    const Assembly *a = context;
    const Piece *p = &a->pieces[index];
    const WispMatrix *B = &a->result;
    for (int64_t i = first_row(a, index), end = p->offset; i < first_row(a, index + 1); i++)
        B->starts[i + 1] = (int32_t)(end += a->lengths[i]);
    if (p->count == 0)
        return;
    memcpy(B->columns + p->offset, p->columns, (size_t)p->count * sizeof *p->columns);
    memcpy(B->values + p->offset * a->parts, p->values,
           (size_t)(p->count * a->parts) * sizeof *p->values);
}

static void join_pieces(Engine *e, Assembly *a, WispError *error) {
    int64_t entries = 0;
    for (Piece *p = a->pieces; p < a->pieces + a->piece_count; entries += p++->count) {
        p->offset = entries;
        if (p->has_failed)
            error_set(error, WISP_FAILED, "the host is out of memory");
    }
    if (entries > INT32_MAX)
        error_set(error, WISP_BAD_INPUT, "a sparse matrix would have 2³¹ entries or more");
    if (error->status == WISP_OK)
        a->result = host_matrix_sparse(a->rows, a->cols, entries, a->parts == 2, error);
    if (a->result.values)
        host_tasks_run(e, a->piece_count, copy_piece, a);
    for (Piece *p = a->pieces; p < a->pieces + a->piece_count; p++) {
        free(p->columns);
        free(p->values);
    }
}

const WispMatrix *pool_rows(Engine *e, Pool *pool, int64_t rows, int64_t cols, bool is_complex,
                            RowFunction *function, const void *context) {
    Pool scratch = {0};
    WispError error = {0};
    Assembly a = {
        rows,     cols,    is_complex ? 2 : 1,
        function, context, .piece_count = int_min(2 * host_task_threads(e), (int)(rows / 256) + 1)};
    a.lengths = pool_indices(e, &scratch, rows);
    a.pieces = pool_host(e, &scratch, a.piece_count * (int64_t)sizeof *a.pieces, NULL);
    if (a.pieces) {
        host_tasks_run(e, a.piece_count, build_piece, &a);
        join_pieces(e, &a, &error);
    }
    pool_free(e, &scratch);
    return pool_host_matrix(e, pool, a.result, &error);
}

static void dense_row(const void *context, int64_t i, SparseRow *row) {
    const WispMatrix *A = context;
    for (int32_t j = 0; j < A->cols; j++)
        if (host_matrix_value(A, i + j * A->rows) != 0)
            row_add(row, j, host_matrix_value(A, i + j * A->rows));
}

const WispMatrix *pool_sparse(Engine *e, Pool *pool, const WispMatrix *A) {
    return !engine_ok(e) ? NULL
           : A->starts   ? A
                         : pool_rows(e, pool, A->rows, A->cols, A->is_complex, dense_row, A);
}

const WispMatrix *pool_adjoint(Engine *e, Pool *pool, const WispMatrix *A) {
    WispError error = {0};
    return engine_ok(e) ? pool_host_matrix(e, pool, host_matrix_adjoint(A, &error), &error) : NULL;
}

typedef struct {
    const WispMatrix *A, *B;
    Number beta;
} Operands;

static inline void add_multiple(SparseRow *to, Number factor, const WispMatrix *B, int64_t i) {
    SparseRow row = *to; /* a local copy, which the stores cannot alias */
    const int32_t end = B->starts[i + 1], *columns = B->columns;
    const double *values = B->values;
    if (row.im)
        for (int32_t n = B->starts[i]; n < end; n++)
            row_add(&row, columns[n], factor * host_matrix_value(B, n));
    else
        for (int32_t n = B->starts[i]; n < end; n++)
            row_add_real(&row, columns[n], creal(factor) * values[n]);
    to->count = row.count;
}

static void product_row(const void *context, int64_t i, SparseRow *row) {
    const Operands *o = context;
    for (int32_t n = o->A->starts[i]; n < o->A->starts[i + 1]; n++)
        add_multiple(row, host_matrix_value(o->A, n), o->B, o->A->columns[n]);
}

const WispMatrix *pool_product(Engine *e, Pool *pool, const WispMatrix *A, const WispMatrix *B) {
    return engine_ok(e) ? pool_rows(e, pool, A->rows, B->cols, A->is_complex || B->is_complex,
                                    product_row, &(Operands){A, B, 0})
                        : NULL;
}

static void sum_row(const void *context, int64_t i, SparseRow *row) {
    const Operands *o = context;
    add_multiple(row, 1, o->A, i);
    add_multiple(row, o->beta, o->B, i);
}

const WispMatrix *pool_sum(Engine *e, Pool *pool, const WispMatrix *A, Number beta,
                           const WispMatrix *B) {
    return engine_ok(e) ? pool_rows(e, pool, A->rows, A->cols,
                                    A->is_complex || B->is_complex || cimag(beta) != 0, sum_row,
                                    &(Operands){A, B, beta})
                        : NULL;
}
