#include "engine/kernel.h"
#include "physics/detail/refinement.h"
#include "physics/obstacles/cut_cells.h"

typedef struct {
    Refinement r;
    CutCells cut_cells; /* coarse */
    View q, to;
    Real alpha;
} DetailArgs;

INLINE int detail_parent(const DetailArgs *a, Point at) {
    const int shift = a->r.shift;
    return grid_index(&a->r.coarse, point_of(at.i >> shift, at.j >> shift, at.k >> shift));
}

KERNEL_BRANCHING(detail_clear_solids, DetailArgs, NO_TAG) {
    if (AT(a->cut_cells.volume, detail_parent(a, at)) == 0)
        AT(a->q, grid_index(&a->r.fine, at)) = 0;
}

/* One explicit step. Nothing crosses a closed face of the flow's grid. */
KERNEL_BRANCHING(detail_diffuse, DetailArgs, NO_TAG) {
    const int c = grid_index(&a->r.fine, at), last = (1 << a->r.shift) - 1;
    Real sum = 0;
    for (int direction = 0; direction < 2 * grid_dimensions(&a->r.fine); direction++)
        if (!a->cut_cells.present ||
            (point_along(at, direction / 2) & last) != direction % 2 * last ||
            cell_aperture(&a->r.coarse, &a->cut_cells, detail_parent(a, at), direction) > 0)
            sum += AT(a->q, c + direction_step(&a->r.fine, direction)) - AT(a->q, c);
    AT(a->to, c) = AT(a->q, c) + a->alpha * sum;
}

/* On the flow's grid. */
KERNEL(detail_solid_share, DetailArgs) {
    const int c = grid_index(&a->r.coarse, at);
    AT(a->to, c) = 1 - cell_volume(&a->cut_cells, c);
}
