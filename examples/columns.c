/* Normalises each column of a matrix: a reduction along an axis, and a broadcast of its result. */
#include "columns_kernels.h"
#include "engine/map.h"
#include "example.h"

int main(void) {
    Engine *e = example_start();
    Pool pool = {0};
    enum { ROWS = 2, COLS = 3 };
    Real columns[COLS][ROWS] = {{3, 4}, {0, 0}, {-5, 12}};
    const Matrix X = pool_matrix(e, &pool, ROWS, COLS, sizeof(Real));
    const Matrix squares = pool_matrix(e, &pool, 1, COLS, sizeof(Wide));
    array_upload(e, X.values, columns);

    const ColumnArgs args = {matrix_view(e, X, X), matrix_broadcast(e, squares, X)};
    REDUCE_ALONG(e, squares.values, sum_squares, matrix_box(e, X), 0, &args);
    LAUNCH(e, divide_by_norm, matrix_box(e, X), &args);

    array_download(e, columns, X.values);
    for (int j = 0; j < COLS; j++)
        printf("column %.15g %.15g\n", (double)columns[j][0], (double)columns[j][1]);
    return example_finish(e, &pool);
}
