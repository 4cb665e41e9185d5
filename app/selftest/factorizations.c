/* Checks of LU, Cholesky and QR: each must recover X from B = A X, computed on the host. */
#include "app/selftest/reference_matrix.h"
#include "base/text.h"
#include "engine/factors.h"

static const int orders[] = {1, 2, 13, 150};

enum { SIDES = 3 };

/* A random matrix that is well conditioned because each column has one dominant entry. With `turn`
 * = 1 those lie off the diagonal and A(0, 0) is zero, so that LU must pivot. */
static ReferenceMatrix well_conditioned(Trial *t, int rows, int cols, bool is_complex, int turn) {
    const ReferenceMatrix A = reference_random(t, rows, cols, is_complex);
    if (turn)
        CELL(A, 0, 0) = 0;
    for (int j = 0; j < cols; j++)
        CELL(A, (j + turn) % rows, j) += 4 * ceil(sqrt(rows));
    return A;
}

static void check_lu(Trial *t) {
    FOR_KINDS (is_complex)
        for (int n = 0; n < COUNT_OF(orders); n++) {
            const ReferenceMatrix A = well_conditioned(t, orders[n], orders[n], is_complex, 1);
            const Factors lu = pool_factors(t->e, &t->pool, reference_upload(t, A, 3));
            trial_compare(t, lu_factor(t->e, lu), 0, 1);
            for (MatrixOp op = MATRIX_PLAIN; op <= MATRIX_ADJOINT; op++) {
                const ReferenceMatrix X = reference_random(t, A.rows, SIDES, is_complex);
                const Matrix B =
                    reference_upload(t, reference_product(t, reference_op(t, A, op), X), 2);
                lu_solve(t->e, B, lu, op);
                reference_compare(t, B, X, 1);
            }
        }
}

static void check_cholesky(Trial *t) {
    FOR_KINDS (is_complex)
        for (int n = 0; n < COUNT_OF(orders); n++) {
            const ReferenceMatrix G = well_conditioned(t, orders[n], orders[n], is_complex, 0);
            const ReferenceMatrix A = reference_sum(t, 1, G, 1, reference_op(t, G, MATRIX_ADJOINT));
            const ReferenceMatrix X = reference_random(t, A.rows, SIDES, is_complex);
            const Matrix B = reference_upload(t, reference_product(t, A, X), 2);
            FOR_CELLS (i, j, A)
                CELL(A, i, j) = i < j ? 1e6 : CELL(A, i, j); /* must not be read */
            const Matrix L = reference_upload(t, A, 3);
            trial_compare(t, cholesky_factor(t->e, L), 0, 1);
            cholesky_solve(t->e, B, L);
            reference_compare(t, B, X, 1);
        }
}

static void check_breakdowns(Trial *t) {
    FOR_KINDS (is_complex) {
        const ReferenceMatrix A = reference_filled(t, 5, 5, is_complex, 0);
        for (int i = 0; i < 5; i++)
            CELL(A, i, i) = 3 - i;
        trial_compare(t, lu_factor(t->e, pool_factors(t->e, &t->pool, reference_upload(t, A, 1))),
                      4, 1);
        CELL(A, 2, 2) = -1;
        trial_compare(t, cholesky_factor(t->e, reference_upload(t, A, 1)), 3, 1);
    }
}

/* For A = [G; G] and B = [G X + E; G X − E], the least-squares solution is X. */
static void check_least_squares(Trial *t, int n, bool is_complex) {
    const ReferenceMatrix G = well_conditioned(t, n, n, is_complex, 1);
    const ReferenceMatrix X = reference_random(t, n, SIDES, is_complex),
                          E = reference_random(t, n, SIDES, is_complex);
    const ReferenceMatrix A = reference_filled(t, 2 * n, n, is_complex, 0);
    FOR_CELLS (i, j, A)
        CELL(A, i, j) = CELL(G, i % n, j);
    const ReferenceMatrix B = reference_product(t, A, X);
    FOR_CELLS (i, j, B)
        CELL(B, i, j) += i < n ? CELL(E, i, j) : -CELL(E, i - n, j);
    const Factors qr = pool_factors(t->e, &t->pool, reference_upload(t, A, 3));
    const Matrix on_b = reference_upload(t, B, 2);
    qr_factor(t->e, qr);
    qr_solve(t->e, on_b, qr);
    const ReferenceMatrix got = reference_download(t, on_b);
    FOR_CELLS (i, j, X)
        number_compare(t, CELL(got, i, j), CELL(X, i, j), 1);
}

static void check_q_times_r(Trial *t, int n, bool is_complex) {
    const ReferenceMatrix A = reference_random(t, n + 5, n, is_complex);
    const Factors qr = pool_factors(t->e, &t->pool, reference_upload(t, A, 3));
    qr_factor(t->e, qr);
    const ReferenceMatrix R = reference_download(t, qr.A);
    FOR_CELLS (i, j, R)
        CELL(R, i, j) = i <= j ? CELL(R, i, j) : 0;
    const Matrix product = reference_upload(t, R, 2);
    qr_apply(t->e, product, qr, MATRIX_PLAIN);
    reference_compare(t, product, A, sqrt(A.rows));
}

static void check_qr(Trial *t) {
    FOR_KINDS (is_complex)
        for (int n = 0; n < COUNT_OF(orders); n++) {
            check_least_squares(t, orders[n], is_complex);
            check_q_times_r(t, orders[n], is_complex);
        }
}

static void check_triangle(Trial *t) {
    FOR_KINDS (is_complex)
        for (MatrixOp op = MATRIX_PLAIN; op <= MATRIX_ADJOINT; op++) {
            const ReferenceMatrix R = well_conditioned(t, 37, 37, is_complex, 0);
            const Matrix full = reference_upload(t, R, 3);
            FOR_CELLS (i, j, R)
                CELL(R, i, j) = i <= j ? CELL(R, i, j) : 0;
            const ReferenceMatrix X = reference_random(t, R.rows, SIDES, is_complex);
            const Matrix B =
                reference_upload(t, reference_product(t, reference_op(t, R, op), X), 2);
            triangle_solve(t->e, B, full, op);
            reference_compare(t, B, X, 1);
        }
}

const Check factor_checks[] = {{"triangular solve", check_triangle, 50},
                               {"LU", check_lu, 50},
                               {"Cholesky", check_cholesky, 50},
                               {"QR and least squares", check_qr, 50},
                               {"singular and indefinite are told", check_breakdowns, 0},
                               {0}};
