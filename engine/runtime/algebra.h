/* Products and Fourier transforms of the arrays of wisp.h. */
#ifndef WISP_ENGINE_RUNTIME_ALGEBRA_H
#define WISP_ENGINE_RUNTIME_ALGEBRA_H

#include "engine/matrix.h"
#include "engine/runtime/runtime.h"

/* An array is op(stored). */
typedef struct {
    Matrix stored;
    MatrixOp op;
} Oriented;

/* Fails, and calls the array `name`, unless it is a matrix. */
bool oriented_of_array(Oriented *A, const WispArray *array, const char *name, WispError *error);

/* These implement wisp_array_multiply and wisp_array_transform. */
bool runtime_multiply(Runtime *r, const WispArray *C, const WispArray *A, const WispArray *B,
                      WispError *error);
bool runtime_transform(Runtime *r, WispAddress to, WispAddress from, const WispTransform *transform,
                       WispError *error);

#endif
