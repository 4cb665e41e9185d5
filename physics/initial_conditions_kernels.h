#include "engine/kernel.h"
#include "physics/obstacles/cut_cells.h"

typedef struct {
    Grid grid;
    CutCells cut_cells;
    View q;
} InitialArgs;

/* A small cell's centre is inside an obstacle, where a formula may give what belongs to the other
 * side of a wall. So its value is kept only as far as it continues the slope at its parent. A
 * layered fluid then stays exactly level. Fluid cells are read and not written. */
KERNEL_BRANCHING(initial_solid_cells, InitialArgs, NO_TAG) {
    const int c = grid_index(&a->grid, at), direction = cell_parent(&a->cut_cells, c);
    if (cell_is_fluid(&a->cut_cells, c))
        return;
    if (direction == NO_PARENT) {
        AT(a->q, c) = 0;
        return;
    }
    const Point parent = direction_moved(at, direction);
    const int p = grid_index(&a->grid, parent),
              beyond = grid_index(&a->grid, cell_neighbor(&a->grid, parent, direction));
    const Real near = AT(a->q, p);
    const Real far =
        cell_reaches(&a->grid, &a->cut_cells, p, direction) && cell_is_fluid(&a->cut_cells, beyond)
            ? AT(a->q, beyond)
            : near;
    const Real furthest = near + 8 * (near - far);
    AT(a->q, c) = real_clamp(AT(a->q, c), real_min(near, furthest), real_max(near, furthest));
}
