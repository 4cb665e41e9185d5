/* Fields: one Real for each cell of a grid, surrounded by two layers of ghost cells.
 *
 * Cells run from 0 to n − 1 on each axis. A face has the index of the cell above it, so faces run
 * from 0 to n. Ghost cells fill the rest of −2 … n + 1. */
#ifndef WISP_ENGINE_FIELD_H
#define WISP_ENGINE_FIELD_H

#include "engine/array.h"
#include "engine/grid.h"

enum { FIELD_GHOSTS = 2 };

/* The number of Reals that a field occupies, as a double so that no grid overflows it. It must be
 * at most INT_MAX, because kernels use 32-bit indices. */
double field_storage(const int64_t cells[3], int dimensions);

Grid field_grid(const int64_t cells[3], int dimensions);

/* The grid with the strides that its block and its halo need. */
Grid field_layout(Grid g);
/* The cells of a whole grid that would take as much storage as this rank's share, and that storage.
 */
void field_stored_cells(const Grid *g, int64_t cells[3]);
int64_t field_elements(const Grid *g);

/* Allocates a field of zeros. Index 0 of the view is the first cell of this rank's block. */
View field_zeros(Engine *e, Pool *pool, const Grid *g);

/* All of a field's storage, ghosts and padding too. */
Array field_array(const Grid *g, View field);

/* The index of that first cell in field_array. */
int64_t field_first(const Grid *g);

/* field_download returns a host copy that is indexed like the field, or NULL after a failure.
 * field_upload writes such a copy back. */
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

/* Applies periodic boundary conditions on one axis: fills the ghost cells and the last face. */
void field_wrap(Engine *e, const Grid *g, View field, int axis);

/* The same on each axis whose bit is set, unless it is split; halo.h serves those. */
void field_wrap_axes(Engine *e, const Grid *g, View field, int periodic);

#endif
