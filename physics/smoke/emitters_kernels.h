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
} EmitArgs;

/* What is added is divided among the fluid that the cell holds at that moment. */
KERNEL_BY(emit_scalar, EmitArgs, TAGS(holds, 2, cut_cells.present, 2)) {
    const int c = grid_index(&a->grid, at);
    const Real share = share_at(&a->shares, at), open = cell_volume(&a->cut_cells, c);
    const Real before = AT(a->q, c), limited = share_hold(before, share, a->held, a->low, a->high);
    const Real q = (a->holds & (share > 0) & (open > 0)) ? limited : before;
    AT(a->q, c) =
        q + a->added * share * open / real_max(open + AT(a->excess, c), open / 16 + REAL_MIN);
}
