/* Fields: one Real for each cell of a grid, inside ghost cells.
 *
 * Cells run from 0 to n − 1 on each axis, and a face takes the index of the cell above it, so
 * faces run from 0 to n. Ghosts fill the rest of −2 … n + 1. */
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

/* Where cell (0, 0, 0) lies in that. */
int64_t field_first(const Grid *g);

/* A copy on the host, seen from its cell (0, 0, 0), or NULL after a failure; and the way back. */
Real *field_download(Engine *e, Pool *pool, const Grid *g, View field);
void field_upload(Engine *e, const Grid *g, View field, const Real *copy);

/* A loop over a box, on the host. */
#define FOR_POINTS(at, box)                                             \
    for (Point at = point_of((box).low[0], (box).low[1], (box).low[2]); \
         box_points(box) > 0 && at.k < (box).high[2]; at = next_point(at, box))

static inline Point next_point(Point at, Box box) {
    if (at.i + 1 < box.high[0])
        return point_moved(at, 0, 1);
    return at.j + 1 < box.high[1] ? point_of(box.low[0], at.j + 1, at.k)
                                  : point_of(box.low[0], box.low[1], at.k + 1);
}

/* Fills the ghosts on an axis, and the last face, as if the field repeated along it. */
void field_wrap(Engine *e, const Grid *g, View field, int axis);

#endif
