/* A matrix on the host, in double, for the plain loops that the engine's algebra is held to. */
#ifndef WISP_APP_SELFTEST_REFERENCE_MATRIX_H
#define WISP_APP_SELFTEST_REFERENCE_MATRIX_H

#include "app/selftest/trial.h"
#include "engine/matrix.h"

typedef struct {
    Number *values; /* by columns */
    int rows, cols;
    bool is_complex;
} Table;

#define CELL(table, i, j) ((table).values[(i) + (int64_t)(j) * (table).rows])

#define NOT_A_NUMBER number_of((double)NAN, (double)NAN)

#define FOR_CELLS(i, j, table)             \
    for (int j = 0; j < (table).cols; j++) \
        for (int i = 0; i < (table).rows; i++)

/* Both kinds of element, one after the other. */
#define FOR_KINDS(is_complex) for (int is_complex = 0; is_complex < 2; is_complex++)

Table table_filled(Trial *t, int rows, int cols, bool is_complex, Number value);
Table table_random(Trial *t, int rows, int cols, bool is_complex); /* exact as Reals */
Table table_op(Trial *t, Table A, MatrixOp op);
Table table_product(Trial *t, Table A, Table B);
Table table_sum(Trial *t, Number alpha, Table A, Number beta, Table B);

/* On the engine, with `padding` elements of NaN after each column. */
Matrix table_upload(Trial *t, Table A, int padding);
Table table_download(Trial *t, Matrix A);

/* Takes what table_upload gave; its padding must still be NaN. */
void table_compare(Trial *t, Matrix got, Table want, double scale);
void number_compare(Trial *t, Number got, Number want, double scale);

#endif
