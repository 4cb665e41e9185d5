#include "engine/binding.h"

static bool is_factoring(const Engine *e, Distribution rows) {
    return engine_ok(e) && (!rows.is_distributed || engine_rank(e) == 0);
}

SparseFactors pool_sparse_factors(Engine *e, Pool *pool, Distribution rows, const WispMatrix *A,
                                  FactorKind kind) {
    SparseFactors f = {rows, .is_complex = A->is_complex};
    if (ENGINE_REQUIRE(e, A->starts && A->rows == A->cols && A->rows == rows.whole,
                       "it takes a square sparse matrix, of the distribution's size") &&
        csr_check(e, __func__, distribution_local(A->rows), A->cols, A->starts, A->columns) &&
        is_factoring(e, rows))
        f.plan = sparse_analyze(e, pool, A, kind, &f.forecast);
    distributed_broadcast(e, rows, &f.forecast, sizeof f.forecast);
    return f;
}

bool sparse_factor(Engine *e, const SparseFactors *f) {
    const bool has_failed = is_factoring(e, f->rows) && !sparse_factorize(e, f->plan);
    return !distributed_any(e, f->rows, has_failed) && engine_ok(e);
}

/* Moves the ranks' rows of each column to rank 0, or back. Every rank has its own rows at the top
 * of `host`, whose columns are `stride` bytes apart. */
static void move_rows(Engine *e, char *host, int64_t stride, Matrix B, const int64_t *starts,
                      bool to_first) {
    const bool is_first = engine_rank(e) == 0;
    for (int rank = 1; rank < engine_ranks(e); rank++)
        for (int64_t j = 0; j < B.cols && (is_first || rank == engine_rank(e)); j++) {
            char *rows = host + j * stride + (is_first ? starts[rank] * B.values.size : 0);
            const int64_t bytes = (starts[rank + 1] - starts[rank]) * B.values.size;
            if (is_first == to_first)
                ranks_receive(e, is_first ? rank : 0, rows, bytes);
            else
                ranks_send(e, is_first ? rank : 0, rows, bytes);
        }
    ranks_wait(e);
}

static void solve_on_first_rank(Engine *e, Matrix B, const SparseFactors *f, MatrixOp op) {
    Pool pool = {0};
    const int64_t stride = (f->plan ? f->rows.whole : f->rows.count) * B.values.size;
    char *host = pool_host(e, &pool, stride * B.cols, NULL);
    const int64_t *starts = pool_rank_starts(e, &pool, f->rows);
    if (starts) {
        for (int64_t j = 0; j < B.cols; j++)
            array_download(e, host + j * stride, multivector_column(e, B, j));
        move_rows(e, host, stride, B, starts, true);
        if (f->plan) {
            const Matrix whole = pool_matrix(e, &pool, f->rows.whole, B.cols, B.values.size);
            array_upload(e, whole.values, host);
            if (engine_ok(e))
                sparse_substitute(e, whole, f->plan, op);
            array_download(e, host, whole.values);
        }
        move_rows(e, host, stride, B, starts, false);
        for (int64_t j = 0; j < B.cols; j++)
            array_upload(e, multivector_column(e, B, j), host + j * stride);
    }
    pool_free(e, &pool);
}

void sparse_solve(Engine *e, Matrix B, const SparseFactors *f, MatrixOp op) {
    if (!ENGINE_REQUIRE(e, B.rows == f->rows.count && array_is_complex(B.values) == f->is_complex,
                        "the right-hand sides differ from the matrix in their size or kind") ||
        !ENGINE_REQUIRE(e, op != MATRIX_TRANSPOSED, "it takes A or its adjoint") ||
        !engine_check_elements(e, __func__, B.values, B.values, 0) ||
        !engine_may_launch(e, __func__, 0, 1))
        return;
    if (f->rows.is_distributed)
        solve_on_first_rank(e, B, f, op);
    else
        sparse_substitute(e, B, f->plan, op);
}
