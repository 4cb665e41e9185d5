/* A linear map, as the iterative solvers see it. */
#ifndef WISP_SOLVERS_OPERATOR_H
#define WISP_SOLVERS_OPERATOR_H

#include "engine/array.h"
#include "engine/grid.h"

typedef struct {
    const void *self;
    /* y = A x, and xy = x·y. */
    void (*apply_dot)(Engine *e, const void *self, View y, View x, Scalar xy);
} Operator;

#endif
