#include "solvers/eigenvalue/subspace.h"

#include "solvers/transfer.h"

/* Q = the orthonormal basis of Z, and Z = A Q. Householder QR gives a full basis even if Z is
 * rank-deficient. */
static void orthonormalize_and_multiply(Engine *e, const Subspace *s) {
    if (s->is_identity)
        tall_qr_identity(e, &s->qr, s->Q);
    else
        tall_qr_basis(e, &s->qr, s->Q, s->Z);
    operator_apply_block(e, s->Z, s->problem->A, s->Q);
}

Subspace subspace_create(Engine *e, Pool *pool, const Eigenproblem *problem, int count, Array start,
                         ConvergenceTest convergence, uint64_t seed) {
    const Operator A = problem->A;
    const Distribution d = operator_distribution(A);
    const int64_t wanted = (int64_t)count + int_max(count, 7), size = element_size(A.is_complex);
    const int64_t width = wanted < d.whole ? wanted : d.whole;
    Subspace s = {problem, count, operator_columns(e, pool, A, width), .convergence = convergence};
    s.is_identity = width == d.whole && !problem->is_inverse;
    s.Z = operator_columns(e, pool, A, width);
    s.R = operator_columns(e, pool, A, width);
    s.qr = pool_tall_qr(e, pool, d, width, size);
    s.small = pool_matrix(e, pool, width, 2 * width, size);
    s.small_on_host = pool_numbers(e, pool, 2 * width * width);
    s.ritz = ritz_create(e, pool, problem, (int)width);
    if (!engine_ok(e))
        return s;
    multivector_random(e, d, s.Z, seed);
    array_copy(e, multivector_column(e, s.Z, 0), start);
    orthonormalize_and_multiply(e, &s);
    return s;
}

/* H = QᴴA Q, and the triangle T of A Q − Q H. The norms of the Ritz vectors' residuals follow from
 * T to full precision, where the Gram matrix would give half the digits. */
static void project(Engine *e, Subspace *s) {
    const int64_t width = s->Q.cols;
    const Matrix H = matrix_part(e, s->small, 0, 0, width, width);
    multivector_inner(e, s->qr.rows, H, s->Q, s->Z);
    array_copy(e, s->R.values, s->Z.values);
    multivector_combine(e, s->R, -1, s->Q, H, 1);
    tall_qr_triangle(e, &s->qr, matrix_part(e, s->small, 0, width, width, width), s->R);
    numbers_download(e, s->small_on_host, s->small.values);
    ritz_extract(e, &s->ritz, s->small_on_host, s->small_on_host + width * width, s->count,
                 &s->convergence);
}

void subspace_run(Engine *e, Subspace *s, int rounds) {
    for (int n = 0; n < rounds && engine_ok(e); n++)
        orthonormalize_and_multiply(e, s);
    if (engine_ok(e))
        project(e, s);
    s->is_identity = false;
}
