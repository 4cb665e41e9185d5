/* Checks of the dense and sparse products. */
#include "app/selftest/reference_matrix.h"
#include "base/text.h"
#include "engine/csr.h"

/* The rows of a product, its inner length, and its columns. */
static const int shapes[][3] = {{1, 1, 1}, {5, 1, 3}, {1, 9, 2}, {37, 53, 19}, {130, 67, 3}};

enum { OPS = 3 };

static Matrix upload_op(Trial *t, ReferenceMatrix A, MatrixOp op, int padding) {
    return reference_upload(t, reference_op(t, A, op), padding);
}

static void check_copy(Trial *t) {
    FOR_KINDS (is_complex)
        for (MatrixOp op = 0; op < (int)OPS; op++) {
            const ReferenceMatrix A = reference_random(t, 67, 35, is_complex);
            const Matrix to =
                reference_upload(t, reference_filled(t, 67, 35, is_complex, NOT_A_NUMBER), 2);
            matrix_copy(t->e, to, upload_op(t, A, op, 5), op);
            reference_compare(t, to, A, 1);
        }
}

/* Checks gemm, or gemv if op_b is NULL: first with β = 0 onto NaN, and then onto that result. */
static void check_product(Trial *t, ReferenceMatrix A, MatrixOp op_a, ReferenceMatrix B,
                          const MatrixOp *op_b) {
    const Number alpha = number_of(0.5, A.is_complex ? -0.25 : 0);
    const Number betas[] = {0, number_of(-0.5, A.is_complex ? 0.75 : 0)};
    const Matrix on_a = upload_op(t, A, op_a, 3);
    const Matrix on_b = upload_op(t, B, op_b ? *op_b : MATRIX_PLAIN, 1);
    const Matrix C =
        reference_upload(t, reference_filled(t, A.rows, B.cols, A.is_complex, NOT_A_NUMBER), 2);
    const ReferenceMatrix product = reference_product(t, A, B);
    for (int n = 0; n < 2; n++) {
        if (op_b)
            matrix_gemm(t->e, C, alpha, on_a, op_a, on_b, *op_b, betas[n]);
        else
            matrix_gemv(t->e, matrix_column(t->e, C, 0), alpha, on_a, op_a,
                        matrix_column(t->e, on_b, 0), betas[n]);
        reference_compare(t, C, reference_sum(t, alpha, product, alpha * betas[n], product),
                          A.cols);
    }
}

static void check_gemv(Trial *t) {
    FOR_KINDS (is_complex)
        for (int s = 0; s < COUNT_OF(shapes); s++)
            for (MatrixOp op = 0; op < (int)OPS; op++)
                check_product(t, reference_random(t, shapes[s][0], shapes[s][1], is_complex), op,
                              reference_random(t, shapes[s][1], 1, is_complex), NULL);
}

static void check_gemm(Trial *t) {
    FOR_KINDS (is_complex)
        for (int s = 0; s < COUNT_OF(shapes); s++)
            for (int ops = 0; ops < OPS * OPS; ops++)
                check_product(t, reference_random(t, shapes[s][0], shapes[s][1], is_complex),
                              ops / OPS,
                              reference_random(t, shapes[s][1], shapes[s][2], is_complex),
                              &(MatrixOp){ops % OPS});
}

/* The two products of a Krylov basis, for which an engine may have a path of its own. */
static void check_tall_products(Trial *t) {
    enum { ROWS = 4201, COLS = 7 };
    static const int counts[] = {1, 2, 7};
    for (int n = 0; n < COUNT_OF(counts); n++) {
        const int count = counts[n];
        check_product(t, reference_random(t, ROWS, COLS, false), MATRIX_PLAIN,
                      reference_random(t, COLS, count, false),
                      count > 1 ? &(MatrixOp){MATRIX_PLAIN} : NULL);
        check_product(t, reference_random(t, COLS, ROWS, false), MATRIX_ADJOINT,
                      reference_random(t, ROWS, count, false),
                      count > 1 ? &(MatrixOp){MATRIX_PLAIN} : NULL);
    }
}

/* Makes A sparse, and returns it as CSR. It keeps about the fraction `share` of the entries, but
 * none of every fifth row and all of row 1. */
static Csr thin_out(Trial *t, ReferenceMatrix A, double share) {
    const int64_t cells = (int64_t)A.rows * A.cols, parts = 1 + A.is_complex;
    int32_t *starts = trial_host(t, A.rows + 1, sizeof *starts);
    int32_t *columns = trial_host(t, cells, sizeof *columns), count = 0;
    Real *values = trial_host(t, 2 * cells, sizeof *values);
    for (int i = 0; i < A.rows; starts[++i] = count)
        for (int j = 0; j < A.cols; j++) {
            if (share == 0 || i % 5 == 4 || (i != 1 && fabs(trial_uniform(t)) >= share)) {
                CELL(A, i, j) = 0;
                continue;
            }
            values[parts * count] = (Real)creal(CELL(A, i, j));
            values[parts * count + 1] = (Real)cimag(CELL(A, i, j));
            columns[count++] = j;
        }
    return pool_csr(t->e, &t->pool, A.rows, A.cols, starts, columns, values,
                    parts * (int64_t)sizeof(Real));
}

static void check_csr(Trial *t) {
    const struct {
        int rows, cols;
        double share;
    } cases[] = {{1, 1, 1}, {4, 3, 0}, {61, 333, 0.1}, {4503, 41, 0.2}};
    FOR_KINDS (is_complex)
        for (int n = 0; n < COUNT_OF(cases); n++) {
            const ReferenceMatrix A = reference_random(t, cases[n].rows, cases[n].cols, is_complex);
            const Csr sparse = thin_out(t, A, cases[n].share);
            for (int again = 0; again < 2; again++) {
                const ReferenceMatrix x = reference_random(t, A.cols, 1, is_complex);
                const Matrix y = reference_upload(
                    t, reference_filled(t, A.rows, 1, is_complex, NOT_A_NUMBER), 1);
                csr_apply(t->e, matrix_column(t->e, y, 0), &sparse,
                          reference_upload(t, x, 0).values);
                reference_compare(t, y, reference_product(t, A, x), A.cols);
            }
        }
}

const Check matrix_checks[] = {{"matrix copy and transposes", check_copy, 0},
                               {"gemv", check_gemv, 4},
                               {"gemm", check_gemm, 4},
                               {"products with a tall matrix", check_tall_products, 4},
                               {"sparse product", check_csr, 4},
                               {0}};
