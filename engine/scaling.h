/* Scaling by powers of two, which keeps squares and products in range and changes no digit. */
#ifndef WISP_ENGINE_SCALING_H
#define WISP_ENGINE_SCALING_H

#include "engine/array.h"
#include "engine/squares.h"

/* Returns a power of two that brings `size` near 1; both it and its inverse fit in a Real. It is 1
 * for zero, for NaN, and for any size whose sixth power is in range, so ordinary data is not
 * scaled. */
double scaling_for(double size);

/* Call it after a reduction that summed (*scale · x)² and found `peak` = max |x|. If a square may
 * have overflowed or underflowed, it corrects *scale and returns true, and the reduction must be
 * repeated. Start with a scale of 1. */
bool scaling_adjust(Real *scale, Real peak);

/* The norm from a sum of squares that was taken at that scale. */
static inline double scaling_root(Real squares, Real scale) {
    return sqrt((double)squares) / (double)scale;
}

#endif
