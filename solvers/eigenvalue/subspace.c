#include "solvers/eigenvalue/subspace.h"

#include "solvers/transfer.h"

static Matrix top_of(Engine *e, Matrix A) {
    return matrix_part(e, A, 0, 0, A.cols, A.cols);
}

static void set_to_identity(Engine *e, const Subspace *s) {
    array_clear(e, s->Q.values);
    matrix_copy(e, top_of(e, s->Q), s->identity, MATRIX_PLAIN);
}

/* Q = the orthonormal basis of Z, and Z = A Q. Householder QR gives a full basis even if Z is
 * rank-deficient. */
static void orthonormalize_and_multiply(Engine *e, const Subspace *s) {
    set_to_identity(e, s);
    if (!s->is_identity) {
        qr_factor(e, s->Z);
        qr_apply(e, s->Q, s->Z, MATRIX_PLAIN);
    }
    operator_apply_block(e, s->Z.A, s->problem->A, s->Q);
}

Subspace subspace_create(Engine *e, Pool *pool, const Eigenproblem *problem, int count, Array start,
                         ConvergenceTest convergence, uint64_t seed) {
    const Operator A = problem->A;
    const int64_t wanted = (int64_t)count + int_max(count, 7), size = element_size(A.is_complex);
    const int64_t width = wanted < A.rows ? wanted : A.rows;
    Subspace s = {problem, count, operator_columns(e, pool, A, width), .convergence = convergence};
    s.is_identity = width == A.rows && !problem->is_inverse;
    s.Z = pool_factors(e, pool, operator_columns(e, pool, A, width));
    s.R = pool_factors(e, pool, operator_columns(e, pool, A, width));
    s.identity = pool_matrix(e, pool, width, width, size);
    s.small = pool_matrix(e, pool, width, 2 * width, size);
    s.small_on_host = pool_numbers(e, pool, 2 * width * width);
    s.ritz = ritz_create(e, pool, problem, (int)width);
    if (!engine_ok(e))
        return s;
    for (int64_t j = 0; j < width; j++)
        s.small_on_host[j + j * width] = 1;
    numbers_upload(e, s.identity.values, s.small_on_host);
    array_random(e, s.Z.A.values, seed);
    array_copy(e, matrix_column(e, s.Z.A, 0), start);
    orthonormalize_and_multiply(e, &s);
    return s;
}

/* H = QᴴA Q, and the triangle T of A Q − Q H. The norms of the Ritz vectors' residuals follow from
 * T to full precision, where the Gram matrix would give half the digits. */
static void project(Engine *e, Subspace *s) {
    const int64_t width = s->Q.cols;
    const Matrix H = matrix_part(e, s->small, 0, 0, width, width);
    matrix_gemm(e, H, 1, s->Q, MATRIX_ADJOINT, s->Z.A, MATRIX_PLAIN, 0);
    array_copy(e, s->R.A.values, s->Z.A.values);
    matrix_gemm(e, s->R.A, -1, s->Q, MATRIX_PLAIN, H, MATRIX_PLAIN, 1);
    qr_factor(e, s->R);
    matrix_copy(e, matrix_part(e, s->small, 0, width, width, width), top_of(e, s->R.A),
                MATRIX_PLAIN);
    numbers_download(e, s->small_on_host, s->small.values);
    ritz_extract(&s->ritz, s->small_on_host, s->small_on_host + width * width, s->count,
                 &s->convergence);
}

void subspace_run(Engine *e, Subspace *s, int rounds) {
    for (int n = 0; n < rounds && engine_ok(e); n++)
        orthonormalize_and_multiply(e, s);
    if (engine_ok(e))
        project(e, s);
    s->is_identity = false;
}
