#include "app/selftest/reference_matrix.h"

ReferenceMatrix reference_filled(Trial *t, int rows, int cols, bool is_complex, Number value) {
    const ReferenceMatrix A = {trial_host(t, (int64_t)rows * cols, sizeof(Number)), rows, cols,
                               is_complex};
    FOR_CELLS (i, j, A)
        CELL(A, i, j) = value;
    return A;
}

ReferenceMatrix reference_random(Trial *t, int rows, int cols, bool is_complex) {
    const ReferenceMatrix A = reference_filled(t, rows, cols, is_complex, 0);
    FOR_CELLS (i, j, A) {
        const double re = trial_exact(t);
        CELL(A, i, j) = number_of(re, is_complex ? trial_exact(t) : 0);
    }
    return A;
}

ReferenceMatrix reference_op(Trial *t, ReferenceMatrix A, MatrixOp op) {
    if (op == MATRIX_PLAIN)
        return A;
    const ReferenceMatrix B = reference_filled(t, A.cols, A.rows, A.is_complex, 0);
    FOR_CELLS (i, j, A)
        CELL(B, j, i) = op == MATRIX_ADJOINT ? conj(CELL(A, i, j)) : CELL(A, i, j);
    return B;
}

ReferenceMatrix reference_product(Trial *t, ReferenceMatrix A, ReferenceMatrix B) {
    const ReferenceMatrix C = reference_filled(t, A.rows, B.cols, A.is_complex || B.is_complex, 0);
    FOR_CELLS (i, j, C)
        for (int k = 0; k < A.cols; k++)
            CELL(C, i, j) += CELL(A, i, k) * CELL(B, k, j);
    return C;
}

ReferenceMatrix reference_sum(Trial *t, Number alpha, ReferenceMatrix A, Number beta,
                              ReferenceMatrix B) {
    const ReferenceMatrix C = reference_filled(t, A.rows, A.cols, A.is_complex, 0);
    FOR_CELLS (i, j, C)
        CELL(C, i, j) = alpha * CELL(A, i, j) + beta * CELL(B, i, j);
    return C;
}

Matrix reference_upload(Trial *t, ReferenceMatrix A, int padding) {
    const int64_t stride = A.rows + padding, parts = 1 + A.is_complex;
    Real *values = trial_host(t, stride * A.cols * parts, sizeof *values);
    for (int64_t n = 0; n < stride * A.cols * parts; n++)
        values[n] = (Real)NAN;
    FOR_CELLS (i, j, A) {
        values[(i + j * stride) * parts] = (Real)creal(CELL(A, i, j));
        if (A.is_complex)
            values[(i + j * stride) * parts + 1] = (Real)cimag(CELL(A, i, j));
    }
    return (Matrix){trial_upload(t, values, stride * A.cols, parts * (int64_t)sizeof(Real)), A.rows,
                    A.cols, stride};
}

ReferenceMatrix reference_download(Trial *t, Matrix A) {
    const bool is_complex = array_is_complex(A.values);
    const Real *values = trial_download(t, A.values);
    const ReferenceMatrix B = reference_filled(t, (int)A.rows, (int)A.cols, is_complex, 0);
    FOR_CELLS (i, j, B) {
        const Real *z = &values[(i + j * A.stride) * (1 + is_complex)];
        CELL(B, i, j) = number_of((double)z[0], is_complex ? (double)z[1] : 0);
    }
    return B;
}

void number_compare(Trial *t, Number got, Number want, double scale) {
    trial_compare(t, creal(got), creal(want), scale);
    trial_compare(t, cimag(got), cimag(want), scale);
}

void reference_compare(Trial *t, Matrix got, ReferenceMatrix want, double scale) {
    got.rows = got.stride;
    const ReferenceMatrix padded = reference_download(t, got);
    FOR_CELLS (i, j, padded)
        if (i < want.rows)
            number_compare(t, CELL(padded, i, j), CELL(want, i, j), scale);
        else
            trial_compare(t, creal(CELL(padded, i, j)), NAN, 1);
}
