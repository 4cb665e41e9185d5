/* Region: a set of cells, as a box and one span of each of its rows. For kernels and host. */
#ifndef WISP_PHYSICS_ADVECTION_REGION_H
#define WISP_PHYSICS_ADVECTION_REGION_H

#include "engine/view.h"

enum { SCALARS_AT_ONCE = 2 }; /* that a kernel which looks at all of them takes in one launch */

typedef struct {
    Box box;
    View spans; /* a RowSpan for each row of the box, j first; with none, every row is whole */
} Region;

INLINE int region_row(const Region *r, int j, int k) {
    return j - r->box.low[1] + (k - r->box.low[2]) * box_length(r->box, 1);
}

INLINE RowSpan region_span(const Region *r, int j, int k) {
    if (j < r->box.low[1] || j >= r->box.high[1] || k < r->box.low[2] || k >= r->box.high[2])
        return row_span_empty();
    if (!r->spans.address)
        return row_span(r->box.low[0], r->box.high[0]);
    return AT_AS(RowSpan, r->spans, region_row(r, j, k));
}

/* The cells that are swept. Rows that start and end on a multiple of eight are faster, though
 * longer. */
INLINE RowSpan region_cells(const Region *r, int j, int k) {
    const RowSpan span = region_span(r, j, k);
    return row_span(span.first & -8, (span.end + 7) & -8);
}

/* The faces of those cells across an axis. */
INLINE RowSpan region_faces(const Region *r, int axis, int j, int k) {
    const RowSpan span = region_cells(r, j, k);
    return axis == 0 ? row_span(span.first, span.end + 1)
                     : row_span_join(span, region_cells(r, j - (axis == 1), k - (axis == 2)));
}

#endif
