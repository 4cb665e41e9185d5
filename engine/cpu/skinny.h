/* Products with a real matrix of few columns and many rows, such as a Krylov basis. OpenBLAS would
 * spend most of their time copying it. */
#ifndef WISP_ENGINE_CPU_SKINNY_H
#define WISP_ENGINE_CPU_SKINNY_H

#include "engine/matrix.h"

/* C = α op(A) B + β C, if A is such a matrix and B has few columns. Returns whether it was. */
bool skinny_gemm(Engine *e, Matrix C, Real alpha, Matrix A, MatrixOp op, Matrix B, Real beta);

#endif
