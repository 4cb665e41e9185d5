/* Running custom kernels over matrices of any element type.
 *
 *     const WaveArgs args = {matrix_view(e, Z, Z), matrix_broadcast(e, X, Z)};
 *     LAUNCH(e, wave, matrix_box(e, Z), &args);
 *
 * Axis 0 runs down a column and axis 1 along a row, so the slices along axis 0 are the columns. */
#ifndef WISP_ENGINE_MAP_H
#define WISP_ENGINE_MAP_H

#include "engine/matrix.h"
#include "engine/operand.h"

/* The array as a matrix of one row; matrix_of makes it a column. It shares the storage. */
Matrix matrix_of_row(Array row);

/* A point for each element. */
Box matrix_box(Engine *e, Matrix A);

/* A, which must have the shape of `like`. */
MatrixView matrix_view(Engine *e, Matrix A, Matrix like);

/* A, repeated to the shape of `like`: each of its two sizes must be the same, or 1. If it is
 * repeated, it may not overlap what the launch writes. */
Broadcast matrix_broadcast(Engine *e, Matrix A, Matrix like);

Slices matrix_slices(Engine *e, Matrix A, int axis);

/* Runs a plain kernel once for each slice of A. Slices run in parallel, and each one serially. */
#define LAUNCH_SLICES(e, name, A, axis, ...)                                               \
    LAUNCH_HEAVY(e, name, matrix_slices_box(e, A, axis), matrix_slices(e, A, axis).length, \
                 __VA_ARGS__)

Box matrix_slices_box(Engine *e, Matrix A, int axis);

#endif
