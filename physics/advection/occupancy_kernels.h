/* A point of these kernels is a row of the grid: its i and j are the row's j and k. */
#include "engine/kernel.h"
#include "physics/advection/region.h"

typedef struct {
    Grid grid;
    Region from, to;
    View q[SCALARS_AT_ONCE];
    Region support[SCALARS_AT_ONCE];
    int axis, cells;
} OccupancyArgs;

/* The least part of a span that holds all its values but the zeros. */
INLINE RowSpan occupancy_trim(View row, RowSpan span) {
    while (span.first < span.end && AT(row, span.first) == 0)
        span.first++;
    while (span.first < span.end && AT(row, span.end - 1) == 0)
        span.end--;
    return span.first < span.end ? span : row_span_empty();
}

/* In this rank's block. */
KERNEL_BRANCHING(occupancy_find, OccupancyArgs, NO_TAG) {
    const Region block = {grid_block(&a->grid), {0}};
    const RowSpan own = region_span(&block, at.i, at.j);
    RowSpan span = region_span(&a->from, at.i, at.j);
    UNROLL
    for (int n = 0; n < SCALARS_AT_ONCE; n++) {
        const RowSpan support = region_span(&a->support[n], at.i, at.j);
        const RowSpan both =
            row_span(int_max(support.first, own.first), int_min(support.end, own.end));
        if (both.first < both.end) {
            const View row = view_from(a->q[n], grid_index(&a->grid, point_of(0, at.i, at.j)));
            span = row_span_join(span, occupancy_trim(row, both));
        }
    }
    AT_AS(RowSpan, a->to.spans, region_row(&a->to, at.i, at.j)) = span;
}

/* Along j or along k. The pass along j also lengthens each span. */
KERNEL_BRANCHING(occupancy_grow, OccupancyArgs, NO_TAG) {
    const int along_j = a->axis == 1, own = along_j ? at.i : at.j;
    const int n = grid_length(&a->grid, a->axis), reach = int_min(a->cells, n - 1);
    const int period = (a->grid.periodic >> a->axis & 1) * n;
    RowSpan span = row_span_empty();
    for (int beside = own - reach; beside <= own + reach; beside++) {
        const int row = beside < 0 ? beside + period : beside >= n ? beside - period : beside;
        span =
            row_span_join(span, region_span(&a->from, along_j ? row : at.i, along_j ? at.j : row));
    }
    if (along_j && span.first < span.end) {
        span = row_span(span.first - a->cells, span.end + a->cells);
        const int length = a->grid.n[0],
                  wraps = (a->grid.periodic & 1) && (span.first < 0 || span.end > length);
        span = wraps ? row_span(0, length)
                     : row_span(int_max(span.first, 0), int_min(span.end, length));
    }
    AT_AS(RowSpan, a->to.spans, region_row(&a->to, at.i, at.j)) = span;
}
