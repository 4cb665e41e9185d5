/* What a kernel sees of a matrix, whose element (i, j) belongs to the point (i, j). map.h makes
 * each of these on the host. The elements are Reals, or of any plain type with the _AS forms. */
#ifndef WISP_ENGINE_OPERAND_H
#define WISP_ENGINE_OPERAND_H

#include "engine/view.h"

/* A matrix of the launch's own shape, to read or write. */
typedef struct {
    View view;
    Int64 stride;
} MatrixView;

#define MATRIX_AS(Type, matrix, at) AT_AS(Type, (matrix).view, (at).i + (at).j * (matrix).stride)
#define MATRIX_AT(matrix, at) MATRIX_AS(Real, matrix, at)

/* A matrix, a column, a row or one element, repeated to fill the launch's shape. It is
 * read-only. */
typedef struct {
    View view;
    Int64 across; /* elements from one column to the next; 0 repeats the column */
    int down;     /* whether the rows differ */
} Broadcast;

/* Defines `Type name(Broadcast, Point)`. It selects between two loads, which vectorises; a single
 * load at i·down would be a gather. */
#define BROADCAST_READER(name, Type)                                       \
    INLINE Type name(Broadcast x, Point at) {                              \
        const Type top = AT_AS(Type, x.view, at.j * x.across);             \
        return x.down ? AT_AS(Type, x.view, at.i + at.j * x.across) : top; \
    }

BROADCAST_READER(broadcast_real, Real)
BROADCAST_READER(broadcast_wide, Wide)
BROADCAST_READER(broadcast_int, int)

/* The columns of a matrix or its rows. LAUNCH_SLICES has a point at the start of each. */
typedef struct {
    View view;
    Int64 stride, step; /* elements between columns, and between neighbours in a slice */
    int length;
} Slices;

/* Element n of this point's slice. */
#define SLICE_AS(Type, slices, at, n) \
    AT_AS(Type, (slices).view, (at).i + (at).j * (slices).stride + (n) * (slices).step)
#define SLICE_AT(slices, at, n) SLICE_AS(Real, slices, at, n)

INLINE int slice_number(Point at) {
    return at.i + at.j;
}

#endif
