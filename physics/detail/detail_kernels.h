#include "engine/kernel.h"
#include "physics/detail/refinement.h"
#include "physics/obstacles/cut_cells.h"

typedef struct {
    Refinement r;
    CutCells cut_cells; /* coarse */
    View q, to;
    View before; /* coarse */
    Real alpha;
} DetailArgs;

INLINE int detail_parent(const DetailArgs *a, Point at) {
    const int shift = a->r.shift;
    return grid_index(&a->r.coarse, point_of(at.i >> shift, at.j >> shift, at.k >> shift));
}

/* The coarse q at a fine cell, from its parent and the nearest neighbours that no wall hides. */
INLINE Real detail_seen(const DetailArgs *a, Point at) {
    const int c = detail_parent(a, at), last = (1 << a->r.shift) - 1;
    Real sum = AT(a->q, c), weights = 1;
    FOR_AXES (axis, &a->r.fine) {
        const Real offset =
            ((Real)(point_along(at, axis) & last) + (Real)0.5) * a->r.inverse - (Real)0.5;
        const int direction = 2 * axis + (offset > 0),
                  next = c + direction_step(&a->r.coarse, direction);
        const int is_seen = !a->cut_cells.present ||
                            (cell_aperture(&a->r.coarse, &a->cut_cells, c, direction) > 0 &&
                             AT(a->cut_cells.volume, next) > 0);
        const Real weight = is_seen ? real_abs(offset) / (1 - real_abs(offset)) : 0;
        sum += weight * AT(a->q, next);
        weights += weight;
    }
    return cell_volume(&a->cut_cells, c) > 0 ? sum / weights : 0;
}

/* In and beside an obstacle, a fine field is the coarse one. */
KERNEL_BRANCHING(detail_copy_at_walls, DetailArgs, NO_TAG) {
    if (AT(a->cut_cells.distance, detail_parent(a, at)) < (Real)1.25)
        AT(a->to, grid_index(&a->r.fine, at)) = detail_seen(a, at);
}

/* So it is where `before` is not zero. An emptied cell gets nothing from its neighbours. */
KERNEL_BRANCHING(detail_copy_changes, DetailArgs, NO_TAG) {
    const int parent = detail_parent(a, at);
    if (AT(a->before, parent) != 0)
        AT(a->to, grid_index(&a->r.fine, at)) = AT(a->q, parent) != 0 ? detail_seen(a, at) : 0;
}

/* On the flow's grid: turns `before` into whether q is 0, or differs from it by more than rounding.
 */
KERNEL(detail_mark_changes, DetailArgs) {
    const int c = grid_index(&a->r.coarse, at);
    const Real before = AT(a->before, c);
    AT(a->before, c) =
        (Real)(real_abs(AT(a->q, c) - before) >= 16 * REAL_EPSILON * real_abs(before));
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
