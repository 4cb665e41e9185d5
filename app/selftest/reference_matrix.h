/* A host matrix in double, with plain loops that give the reference results for the engine's linear
 * algebra. */
#ifndef WISP_APP_SELFTEST_REFERENCE_MATRIX_H
#define WISP_APP_SELFTEST_REFERENCE_MATRIX_H

#include "app/selftest/trial.h"
#include "engine/matrix.h"

typedef struct {
    Number *values; /* by columns */
    int rows, cols;
    bool is_complex;
} ReferenceMatrix;

#define CELL(table, i, j) ((table).values[(i) + (int64_t)(j) * (table).rows])

#define NOT_A_NUMBER number_of((double)NAN, (double)NAN)

#define FOR_CELLS(i, j, table)             \
    for (int j = 0; j < (table).cols; j++) \
        for (int i = 0; i < (table).rows; i++)

/* Loops over real and then complex elements. */
#define FOR_KINDS(is_complex) for (int is_complex = 0; is_complex < 2; is_complex++)

ReferenceMatrix reference_filled(Trial *t, int rows, int cols, bool is_complex, Number value);
ReferenceMatrix reference_random(Trial *t, int rows, int cols,
                                 bool is_complex); /* exact as Reals */
ReferenceMatrix reference_op(Trial *t, ReferenceMatrix A, MatrixOp op);
ReferenceMatrix reference_product(Trial *t, ReferenceMatrix A, ReferenceMatrix B);
ReferenceMatrix reference_sum(Trial *t, Number alpha, ReferenceMatrix A, Number beta,
                              ReferenceMatrix B);

/* Uploads A, with `padding` elements of NaN after each column. */
Matrix reference_upload(Trial *t, ReferenceMatrix A, int padding);
ReferenceMatrix reference_download(Trial *t, Matrix A);

/* Compares a matrix from reference_upload with `want`. Its padding must still be NaN. */
void reference_compare(Trial *t, Matrix got, ReferenceMatrix want, double scale);
void number_compare(Trial *t, Number got, Number want, double scale);

#endif
