#include "physics/boundary/boundary_conditions.h"

#include "physics/boundary/boundary_conditions_kernels.h"

static int scalar_rule(const Side *side, int scalar, GhostUse use) {
    if (use == FOR_CARRYING)
        return side->type == SIDE_INFLOW ? GHOST_VALUE : GHOST_MIRROR;
    return side->type == SIDE_INFLOW || quantity_is_set(side->scalar[scalar]) ? GHOST_HALFWAY
                                                                              : GHOST_MIRROR;
}

/* A trace may end far beyond an inflow, where a flux reads only the value on it. */
static int tangential_rule(const Scene *scene, const Side *side, GhostUse use) {
    if (side->type == SIDE_INFLOW)
        return use == FOR_CARRYING && !scene_is_conservative(scene) ? GHOST_VALUE : GHOST_HALFWAY;
    return side->type == SIDE_WALL && scene->fluid.viscosity > 0 ? GHOST_HALFWAY : GHOST_MIRROR;
}

static int rule_for(const Scene *scene, int axis, int end, int holds, GhostUse use) {
    const Side *side = &scene->domain.sides[axis][end];
    if (holds == HOLDS_DERIVED)
        return GHOST_MIRROR;
    if (side->type == SIDE_OPEN)
        return use == FOR_CARRYING ? GHOST_OPEN : GHOST_MIRROR;
    if (holds >= HOLDS_SCALAR)
        return scalar_rule(side, holds - HOLDS_SCALAR, use);
    return holds == axis ? GHOST_FACE : tangential_rule(scene, side, use);
}

/* Fluid enters an open side with the initial velocity. Were it to copy the velocity inside, an
 * inflow could draw energy from nowhere, and any long run would blow up. But along an axis with no
 * wall the force drives the fluid outside too, and an inflow may be faster by that much. */
static double leeway(const Flow *f, int holds) {
    const bool is_free =
        holds < AT_CENTERS && (flow_is_periodic(f, holds) || (flow_side(f, holds, 0) == SIDE_OPEN &&
                                                              flow_side(f, holds, 1) == SIDE_OPEN));
    return is_free ? f->impulse[holds] : 0;
}

static GhostSide side_for(const Flow *f, int axis, int end, int holds, GhostUse use) {
    const int rule = rule_for(f->scene, axis, end, holds, use);
    const bool is_deep = holds >= HOLDS_SCALAR && scene_is_conservative(f->scene);
    GhostSide side = {rule, .keep = rule == GHOST_HALFWAY ? -1 : (Real)(rule < GHOST_VALUE),
                      .second = rule == GHOST_FACE ? 0 : 1 + is_deep};
    if (holds == HOLDS_DERIVED || use == FOR_CHANGES)
        return side;
    const SideValues *given = &(use == FOR_DRIFTS ? f->drifts : f->sides)[axis][end][holds];
    side.varies = given->values.count > 0;
    side.uniform = given->constant;
    side.values = given->values.view;
    return side;
}

static bool is_plain(GhostSide side) {
    return side.rule != GHOST_OPEN && !side.varies;
}

void ghosts_fill_across(const Flow *f, View field, int holds, GhostUse use, int axis) {
    if (flow_is_periodic(f, axis)) {
        field_wrap(f->e, &f->grid, field, axis);
        return;
    }
    GhostArgs args = {
        .grid = f->grid,
        .field = field,
        .location = location_of(holds),
        .normal = f->u.along[axis],
        .axis = axis,
        .leeway = (Real)leeway(f, holds),
        .sides = {side_for(f, axis, 0, holds, use), side_for(f, axis, 1, holds, use)}};
    args.is_plain = is_plain(args.sides[0]) && is_plain(args.sides[1]);
    LAUNCH_HEAVY(f->e, ghosts_across, grid_lines(&f->grid, axis), grid_line_work(axis), &args);
}

/* One axis after another, so that edges and corners take the ghosts of ghosts. */
void ghosts_fill_for(const Flow *f, View field, int holds, GhostUse use) {
    FOR_AXES (axis, &f->grid)
        ghosts_fill_across(f, field, holds, use, axis);
}

void ghosts_fill(const Flow *f, View field, int holds) {
    ghosts_fill_for(f, field, holds, FOR_CARRYING);
}

void ghosts_fill_velocity(const Flow *f) {
    FOR_AXES (axis, &f->grid)
        ghosts_fill(f, f->u.along[axis], axis);
}

void ghosts_fill_scalars(const Flow *f) {
    for (int s = 0; s < SCALAR_FIELDS; s++)
        if (f->carries[s])
            ghosts_fill(f, f->scalar[s], HOLDS_SCALAR + s);
}

void ghosts_close_walls(const Flow *f) {
    FOR_AXES (axis, &f->grid)
        ghosts_fill_across(f, f->u.along[axis], axis, FOR_CARRYING, axis);
}
