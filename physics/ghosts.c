#include "physics/ghosts.h"

#include "physics/ghosts_kernels.h"

static int rule_for(Side side, int axis, int holds) {
    if (side.type == SIDE_OPEN && holds != HOLDS_DERIVED)
        return GHOST_OPEN;
    return holds == axis ? GHOST_WALL : GHOST_MIRROR;
}

/* The lines along an axis, those in the other axes' ghost layers included. */
static Box lines_along(const Grid *g, int axis, int location) {
    const int others[2] = {axis == 0 ? 1 : 0, axis == 2 ? 1 : 2};
    Box box = box_of(1, 1, 1);
    for (int n = 0; n < 2; n++)
        if (others[n] < grid_dimensions(g)) {
            box.low[n] = -1;
            box.high[n] = g->n[others[n]] + 1 + (others[n] == location);
        }
    return box;
}

/* Fluid enters an open side with the initial velocity. Were it to copy the velocity inside, an
 * inflow could draw energy from nowhere, and any long run would blow up. */
static void fill_across(const Flow *f, View field, int holds, int axis) {
    const Side *sides = f->scene->domain.sides[axis];
    const bool is_velocity = holds < AT_CENTERS;
    const GhostArgs args = {
        .grid = f->grid,
        .field = field,
        .location = is_velocity ? holds : AT_CENTERS,
        .outside = is_velocity ? (Real)f->scene->initial.velocity.value[holds] : 0,
        .normal = f->u.along[axis],
        .axis = axis,
        .rule = {rule_for(sides[0], axis, holds), rule_for(sides[1], axis, holds)}};
    LAUNCH(f->e, ghosts_across, lines_along(&f->grid, axis, args.location), &args);
}

/* One axis after another, so that edges and corners take the ghosts of ghosts. */
void ghosts_fill(const Flow *f, View field, int holds) {
    FOR_AXES (axis, &f->grid)
        fill_across(f, field, holds, axis);
}

void ghosts_fill_velocity(const Flow *f) {
    FOR_AXES (axis, &f->grid)
        ghosts_fill(f, f->u.along[axis], axis);
}

void ghosts_fill_scalars(const Flow *f) {
    for (int s = 0; s < SCALAR_FIELDS; s++)
        if (f->carries[s])
            ghosts_fill(f, f->scalar[s], HOLDS_CARRIED);
}

void ghosts_close_walls(const Flow *f) {
    FOR_AXES (axis, &f->grid)
        fill_across(f, f->u.along[axis], axis, axis);
}
