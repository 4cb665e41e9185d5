/* Dense matrices of Real or of Complex, and their products. */
#ifndef WISP_ENGINE_MATRIX_H
#define WISP_ENGINE_MATRIX_H

#include "engine/vector.h"

/* A column-major matrix: element (i, j) is values[i + j·stride]. It does not own its storage. Each
 * of the three sizes is at least 1 and below 2³¹. */
typedef struct {
    Array values;
    int64_t rows, cols, stride;
} Matrix;

typedef enum { MATRIX_PLAIN, MATRIX_TRANSPOSED, MATRIX_ADJOINT } MatrixOp;

/* Allocates a matrix with stride = rows, of uninitialised elements of `size` bytes. */
Matrix pool_matrix(Engine *e, Pool *pool, int64_t rows, int64_t cols, int64_t size);

/* These three return views of the storage that they are given, without copying. */
Matrix matrix_of(Array column);
Matrix matrix_part(Engine *e, Matrix A, int64_t row, int64_t col, int64_t rows, int64_t cols);
Array matrix_column(Engine *e, Matrix A, int64_t col);

/* to = op(A). */
void matrix_copy(Engine *e, Matrix to, Matrix A, MatrixOp op);

/* The result of a product may not overlap a factor. With β = 0 it is not read. */

/* y = A x. */
void matrix_apply(Engine *e, Array y, Matrix A, Array x);

/* y = α op(A) x + β y. */
void matrix_gemv(Engine *e, Array y, Number alpha, Matrix A, MatrixOp op, Array x, Number beta);

/* C = α op(A) op(B) + β C. */
void matrix_gemm(Engine *e, Matrix C, Number alpha, Matrix A, MatrixOp op_a, Matrix B,
                 MatrixOp op_b, Number beta);

/* B = op(R)⁻¹ B, for the upper triangle of a square R. */
void triangle_solve(Engine *e, Matrix B, Matrix R, MatrixOp op);

#endif
