#include "engine/tall_qr.h"

/* The second stage. A rank adds its triangle to the stack, or its rows as they are if it has fewer
 * than that. */
typedef struct QrStack {
    Distribution rows;
    const int64_t *starts; /* of each rank's rows */
    Factors factors;
    Matrix Q;
    Matrix square; /* this rank's rows, and then some that are not used */
    char *on_host; /* as large as Q */
} QrStack;

static Matrix pool_identity(Engine *e, Pool *pool, int64_t n, int64_t size) {
    const Matrix identity = pool_matrix(e, pool, n, n, size);
    Pool scratch = {0};
    Real *values = pool_host(e, &scratch, n * n * size, NULL);
    for (int64_t j = 0; values && j < n; j++)
        values[(j + j * n) * (size / (int64_t)sizeof(Real))] = 1;
    array_upload(e, identity.values, values);
    pool_free(e, &scratch);
    return identity;
}

static QrStack *pool_stack(Engine *e, Pool *pool, int64_t own_rows, int64_t cols, int64_t size) {
    QrStack *s = pool_host(e, pool, sizeof *s, NULL);
    if (!s)
        return NULL;
    s->rows = distribution_of_counts(e, own_rows < cols ? own_rows : cols);
    s->starts = pool_rank_starts(e, pool, s->rows);
    s->factors = pool_factors(e, pool, pool_matrix(e, pool, s->rows.whole, cols, size));
    s->Q = pool_matrix(e, pool, s->rows.whole, cols, size);
    s->square = pool_matrix(e, pool, cols, cols, size);
    array_clear(e, s->square.values);
    s->on_host = pool_host(e, pool, s->rows.whole * cols * size, NULL);
    return s;
}

TallQr pool_tall_qr(Engine *e, Pool *pool, Distribution rows, int64_t cols, int64_t size) {
    TallQr qr = {.rows = rows};
    if (!ENGINE_REQUIRE(e, cols >= 1 && cols <= rows.whole, "%lld×%lld is not a tall matrix",
                        (long long)rows.whole, (long long)cols))
        return qr;
    qr.identity = pool_identity(e, pool, cols, size);
    qr.reflectors = pool_factors(e, pool, qr.identity).extra;
    qr.stack = rows.is_distributed ? pool_stack(e, pool, rows.count, cols, size) : NULL;
    return qr;
}

/* Copies `count` rows of A from `first` on to the top of `to`. */
static void copy_to_top(Engine *e, Matrix to, Matrix A, int64_t first, int64_t count) {
    if (count > 0)
        matrix_copy(e, matrix_part(e, to, 0, 0, count, A.cols),
                    matrix_part(e, A, first, 0, count, A.cols), MATRIX_PLAIN);
}

/* Q = those rows of A, with zeros below. */
static void set_top(Engine *e, Matrix Q, Matrix A, int64_t first, int64_t count) {
    array_clear(e, Q.values);
    copy_to_top(e, Q, A, first, count);
}

static bool is_tall(Matrix Z) {
    return Z.rows >= Z.cols;
}

static void factor_own_rows(Engine *e, const TallQr *qr, Matrix Z) {
    if (is_tall(Z))
        qr_factor(e, (Factors){Z, qr->reflectors});
}

/* From each rank's square, without the reflectors that lie below a triangle. */
static void assemble(const QrStack *s, const char *squares, int ranks) {
    const int64_t cols = s->Q.cols, size = s->Q.values.size;
    memset(s->on_host, 0, (size_t)(s->Q.values.count * size));
    for (int rank = 0; rank < ranks; rank++) {
        const int64_t first = s->starts[rank], rows = s->starts[rank + 1] - first;
        for (int64_t j = 0; j < cols; j++)
            memcpy(s->on_host + (first + j * s->rows.whole) * size,
                   squares + (rank * cols + j) * cols * size,
                   (size_t)((rows == cols ? j + 1 : rows) * size));
    }
}

static void factor_stack(Engine *e, const QrStack *s, Matrix Z) {
    const Array square = s->square.values;
    copy_to_top(e, s->square, Z, 0, s->rows.count);
    array_download(e, s->on_host, square);
    const char *squares = ranks_gather(e, s->on_host, square.count * square.size);
    if (!engine_ok(e))
        return;
    assemble(s, squares, engine_ranks(e));
    array_upload(e, s->factors.A.values, s->on_host);
    qr_factor(e, s->factors);
}

/* Ranks with different devices or threads may round the stack's factors differently, and where the
 * columns are dependent rounding decides Q. So all take rank 0's. */
static void take_from_first_rank(Engine *e, const QrStack *s, Array small) {
    array_download(e, s->on_host, small);
    ranks_broadcast(e, s->on_host, small.count * small.size);
    array_upload(e, small, s->on_host);
}

void tall_qr_basis(Engine *e, const TallQr *qr, Matrix Q, Matrix Z) {
    const QrStack *s = qr->stack;
    factor_own_rows(e, qr, Z);
    if (s) {
        factor_stack(e, s, Z);
        set_top(e, s->Q, qr->identity, 0, Z.cols);
        qr_apply(e, s->Q, s->factors, MATRIX_PLAIN);
        take_from_first_rank(e, s, s->Q.values);
        set_top(e, Q, s->Q, s->rows.first, s->rows.count);
    } else {
        set_top(e, Q, qr->identity, 0, Z.cols);
    }
    if (is_tall(Z))
        qr_apply(e, Q, (Factors){Z, qr->reflectors}, MATRIX_PLAIN);
}

void tall_qr_triangle(Engine *e, const TallQr *qr, Matrix R, Matrix Z) {
    const QrStack *s = qr->stack;
    factor_own_rows(e, qr, Z);
    if (s) {
        factor_stack(e, s, Z);
        copy_to_top(e, s->square, s->factors.A, 0, Z.cols);
        take_from_first_rank(e, s, s->square.values);
    }
    copy_to_top(e, R, s ? s->square : Z, 0, Z.cols);
}

void tall_qr_identity(Engine *e, const TallQr *qr, Matrix Q) {
    set_top(e, Q, qr->identity, qr->rows.first, qr->rows.count);
}
