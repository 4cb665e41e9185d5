#include "engine/kernel.h"
#include "physics/obstacles/cut_cells.h"
#include "physics/smoke/shares.h"

typedef struct {
    Grid grid;
    CutCells cut_cells;
    Shares shares;
    View q, excess;
    int holds;
    Real held, low, high; /* the value that it holds, and the range of the field */
    Real added;
    Real released;  /* in all, over the volume of a cell */
    Scalar covered; /* the open volume over which that is spread */
} EmitArgs;

KERNEL_SUM_BY(emit_covered_volume, EmitArgs, TAG(cut_cells.present, 2)) {
    return wide_product(share_at(&a->shares, at),
                        cell_volume(&a->cut_cells, grid_index(&a->grid, at)));
}

/* What is added is divided among the fluid that the cell holds at that moment. */
INLINE Real emitted_value(const EmitArgs *a, Point at, Real added) {
    const int c = grid_index(&a->grid, at);
    const Real share = share_at(&a->shares, at), open = cell_volume(&a->cut_cells, c);
    const Real before = AT(a->q, c), limited = share_hold(before, share, a->held, a->low, a->high);
    const Real q = (a->holds & (share > 0) & (open > 0)) ? limited : before;
    return q + added * share * open / real_max(open + AT(a->excess, c), open / 16 + REAL_MIN);
}

KERNEL_BY(emit_scalar, EmitArgs, TAGS(holds, 2, cut_cells.present, 2)) {
    AT(a->q, grid_index(&a->grid, at)) = emitted_value(a, at, a->added);
}

/* The same with any release; sums what it adds. */
KERNEL_SUM_BY(emit_and_sum, EmitArgs, TAG(cut_cells.present, 2)) {
    const int c = grid_index(&a->grid, at);
    const Real covered = a->released != 0 ? (Real)SCALAR_AS(Wide, a->covered) : 0;
    const Real before = AT(a->q, c),
               after = emitted_value(a, at, a->added + (covered > 0 ? a->released / covered : 0));
    AT(a->q, c) = after;
    return wide_product(after - before, cell_volume(&a->cut_cells, c) + AT(a->excess, c));
}
