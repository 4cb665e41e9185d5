/* Fields: one Real for each cell of a grid, inside one layer of ghost cells.
 *
 * Cells run from 0 to n − 1 on each axis, between ghosts at −1 and n. A face takes the index of the
 * cell above it, so faces run from 0 to n, between ghosts at −1 and n + 1. */
#ifndef WISP_ENGINE_FIELD_H
#define WISP_ENGINE_FIELD_H

#include "engine/array.h"
#include "engine/grid.h"

/* The elements that a field takes; a double, so that any request can be measured. A field must
 * take at most INT_MAX, because kernels index with 32 bits. */
double field_storage(const int64_t cells[3], int dimensions);

Grid field_grid(const int64_t cells[3], int dimensions);

/* A field of zeros, seen from its cell (0, 0, 0). */
View field_zeros(Engine *e, Pool *pool, const Grid *g);

/* All of a field's storage, ghosts and padding too. */
Array field_array(const Grid *g, View field);

#endif
