#include "engine/matrix.h"

#include <limits.h>

#include "engine/binding.h"
#include "engine/matrix_kernels.h"

static bool is_dimension(int64_t n) {
    return n >= 1 && n <= INT_MAX;
}

static int64_t span(int64_t rows, int64_t cols, int64_t stride) {
    return rows + (cols - 1) * stride;
}

bool engine_check_matrix(Engine *e, const char *call, Matrix A, int64_t rows, int64_t cols) {
    if (!is_dimension(A.rows) || !is_dimension(A.cols) || !is_dimension(A.stride) ||
        A.stride < A.rows || A.values.count < span(A.rows, A.cols, A.stride))
        engine_fail(
            e, WISP_BAD_INPUT, call, "%lld elements at a stride of %lld are no matrix of %lld×%lld",
            (long long)A.values.count, (long long)A.stride, (long long)A.rows, (long long)A.cols);
    if (A.rows != rows || A.cols != cols)
        engine_fail(e, WISP_BAD_INPUT, call, "a matrix is %lld×%lld, but must be %lld×%lld",
                    (long long)A.rows, (long long)A.cols, (long long)rows, (long long)cols);
    return engine_check_elements(e, call, A.values, A.values, 0);
}

Matrix pool_matrix(Engine *e, Pool *pool, int64_t rows, int64_t cols, int64_t size) {
    const bool ok =
        ENGINE_REQUIRE(e, is_dimension(rows) && is_dimension(cols),
                       "there is no matrix of %lld×%lld", (long long)rows, (long long)cols);
    return (Matrix){pool_keep(e, pool, array_new(e, ok ? rows * cols : 0, size)), rows, cols, rows};
}

Matrix matrix_of(Array column) {
    return (Matrix){column, column.count, 1, column.count};
}

Matrix matrix_part(Engine *e, Matrix A, int64_t row, int64_t col, int64_t rows, int64_t cols) {
    const bool inside = row >= 0 && col >= 0 && rows > 0 && cols > 0 && rows <= A.rows - row &&
                        cols <= A.cols - col;
    if (!ENGINE_REQUIRE(e, inside, "%lld×%lld from (%lld, %lld) on does not lie in %lld×%lld",
                        (long long)rows, (long long)cols, (long long)row, (long long)col,
                        (long long)A.rows, (long long)A.cols))
        return (Matrix){.values.size = A.values.size};
    return (Matrix){array_part(e, A.values, row + col * A.stride, span(rows, cols, A.stride)), rows,
                    cols, A.stride};
}

Array matrix_column(Engine *e, Matrix A, int64_t col) {
    return matrix_part(e, A, 0, col, A.rows, 1).values;
}

/* Checks that op(A) is rows × cols, and that A, `like` and α agree on being real or complex. */
static bool is_operand(Engine *e, const char *call, Matrix A, MatrixOp op, int64_t rows,
                       int64_t cols, Array like, Number alpha) {
    const bool plain = op == MATRIX_PLAIN;
    return engine_check_matrix(e, call, A, plain ? rows : cols, plain ? cols : rows) &&
           engine_check_elements(e, call, A.values, like, alpha);
}

void matrix_copy(Engine *e, Matrix to, Matrix A, MatrixOp op) {
    if (!engine_check_matrix(e, __func__, to, to.rows, to.cols) ||
        !is_operand(e, __func__, A, op, to.rows, to.cols, to.values, 0))
        return;
    const MatrixCopyArgs args = {.to = to.values.view,
                                 .from = A.values.view,
                                 .to_stride = to.stride,
                                 .down = op == MATRIX_PLAIN ? 1 : A.stride,
                                 .across = op == MATRIX_PLAIN ? A.stride : 1,
                                 .im_sign = op == MATRIX_ADJOINT ? -1 : 1,
                                 .is_complex = array_is_complex(A.values)};
    LAUNCH(e, matrix_move, box_of((int)to.rows, (int)to.cols, 1), &args);
}

void matrix_apply(Engine *e, Array y, Matrix A, Array x) {
    matrix_gemv(e, y, 1, A, MATRIX_PLAIN, x, 0);
}

void matrix_gemv(Engine *e, Array y, Number alpha, Matrix A, MatrixOp op, Array x, Number beta) {
    if (is_operand(e, __func__, A, op, y.count, x.count, x, alpha) &&
        engine_check_elements(e, __func__, x, y, beta))
        blas_gemv(e, y, complex_of_number(alpha), A, op, x, complex_of_number(beta));
}

void matrix_gemm(Engine *e, Matrix C, Number alpha, Matrix A, MatrixOp op_a, Matrix B,
                 MatrixOp op_b, Number beta) {
    const int64_t inner = op_a == MATRIX_PLAIN ? A.cols : A.rows;
    if (engine_check_matrix(e, __func__, C, C.rows, C.cols) &&
        is_operand(e, __func__, A, op_a, C.rows, inner, C.values, alpha) &&
        is_operand(e, __func__, B, op_b, inner, C.cols, C.values, beta))
        blas_gemm(e, C, complex_of_number(alpha), A, op_a, B, op_b, complex_of_number(beta));
}

void triangle_solve(Engine *e, Matrix B, Matrix R, MatrixOp op) {
    if (engine_check_matrix(e, __func__, B, B.rows, B.cols) &&
        is_operand(e, __func__, R, op, B.rows, B.rows, B.values, 0))
        blas_trsm(e, B, R, op);
}
