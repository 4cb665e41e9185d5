#include "engine/factors.h"

#include "engine/binding.h"

Factors pool_factors(Engine *e, Pool *pool, Matrix A) {
    return (Factors){A, pool_keep(e, pool, array_new(e, A.cols, 2 * sizeof(double)))};
}

static bool is_square(Engine *e, const char *call, Matrix A) {
    return engine_check_matrix(e, call, A, A.rows, A.rows);
}

static bool check_factors(Engine *e, const char *call, Factors f) {
    if (f.extra.count < f.A.cols)
        engine_fail(e, WISP_BAD_INPUT, call, "the factors were made for a smaller matrix");
    if (f.A.rows < f.A.cols)
        engine_fail(e, WISP_BAD_INPUT, call, "the matrix is wider than it is tall");
    return engine_check_matrix(e, call, f.A, f.A.rows, f.A.cols);
}

static bool check_operands(Engine *e, const char *call, Matrix B, Matrix A) {
    return engine_check_matrix(e, call, B, A.rows, B.cols) &&
           engine_check_elements(e, call, A.values, B.values, 0);
}

int64_t lu_factor(Engine *e, Factors lu) {
    return is_square(e, __func__, lu.A) && check_factors(e, __func__, lu) ? lapack_getrf(e, lu) : 0;
}

void lu_solve(Engine *e, Matrix B, Factors lu, MatrixOp op) {
    if (is_square(e, __func__, lu.A) && check_factors(e, __func__, lu) &&
        check_operands(e, __func__, B, lu.A))
        lapack_getrs(e, B, lu, op);
}

int64_t cholesky_factor(Engine *e, Matrix A) {
    return is_square(e, __func__, A) ? lapack_potrf(e, A) : 0;
}

void cholesky_solve(Engine *e, Matrix B, Matrix L) {
    if (is_square(e, __func__, L) && check_operands(e, __func__, B, L))
        lapack_potrs(e, B, L);
}

void qr_factor(Engine *e, Factors qr) {
    if (check_factors(e, __func__, qr))
        lapack_geqrf(e, qr);
}

void qr_apply(Engine *e, Matrix B, Factors qr, MatrixOp op) {
    if (ENGINE_REQUIRE(e, op != MATRIX_TRANSPOSED, "Q is applied plain or as its adjoint") &&
        check_factors(e, __func__, qr) && check_operands(e, __func__, B, qr.A))
        lapack_unmqr(e, B, qr, op);
}

void qr_solve(Engine *e, Matrix B, Factors qr) {
    const int64_t n = qr.A.cols;
    qr_apply(e, B, qr, MATRIX_ADJOINT);
    triangle_solve(e, matrix_part(e, B, 0, 0, n, B.cols), matrix_part(e, qr.A, 0, 0, n, n),
                   MATRIX_PLAIN);
}
