#include "physics/detail/refiner.h"

#include "physics/detail/refiner_kernels.h"

/* The blocks of the two grids may end a coarse cell apart. */
enum { COARSE_REACH = 5 };

Refinement refinement_of(const Domain *coarse, const Domain *fine) {
    const int factor = fine->grid.n[0] / coarse->grid.n[0];
    Grid rows = coarse->grid;
    rows.n[0] = fine->grid.n[0];
    rows.before[0] = fine->grid.before[0];
    rows.after[0] = fine->grid.after[0];
    return (Refinement){coarse->grid, field_layout(rows), fine->grid, factor == 2 ? 1 : 2,
                        1 / (Real)factor};
}

void refine_rows(const Domain *coarse, const Refinement *r, Field *from, int kind, Box cells,
                 View rows) {
    const RefineArgs args = {
        *r, kind, field_read_far(coarse, from, GHOSTS_FOR_ADVECTION, COARSE_REACH), .to = rows};
    Box box = grid_own(&r->fine, cells);
    if (box_points(box) == 0)
        return;
    box.high[0]++;
    for (int axis = 1; axis < grid_dimensions(&r->fine); axis++) {
        box.low[axis] = (box.low[axis] >> r->shift) - 1;
        box.high[axis] =
            int_min((box.high[axis] >> r->shift) + 3, r->coarse.n[axis] + FIELD_GHOSTS);
    }
    LAUNCH(coarse->e, refine_along_x, box, &args);
}

void refine_centers(const Domain *coarse, const Refinement *r, View from, View rows, Box cells,
                    View to) {
    Field field = field_at_centers(from);
    refine_rows(coarse, r, &field, CENTERS_TO_CENTERS, cells, rows);
    const RefineArgs args = {*r, CENTERS_TO_CENTERS, rows, to};
    LAUNCH(coarse->e, refine_across, grid_own(&r->fine, cells), &args);
}
