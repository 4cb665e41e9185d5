#include "physics/boundary/boundary_conditions.h"

#include "physics/boundary/boundary_conditions_kernels.h"
#include "physics/field.h"

#define FOR_SIDES(axis, end, d) \
    FOR_AXES (axis, &(d)->grid) \
        for (int end = 0; end < 2; end++)

static SideCondition rules(int advection, int diffusion) {
    return (SideCondition){.advection_rule = advection, .diffusion_rule = diffusion};
}

static SideCondition scalar_rules(const Side *side, int index) {
    if (side->type == SIDE_OPEN)
        return rules(GHOST_OPEN, GHOST_ZERO_GRADIENT);
    if (side->type == SIDE_INFLOW)
        return rules(GHOST_VALUE, GHOST_DIRICHLET);
    return rules(GHOST_ZERO_GRADIENT,
                 quantity_is_set(side->scalar[index]) ? GHOST_DIRICHLET : GHOST_ZERO_GRADIENT);
}

/* A backtrace may end far beyond an inflow, so the ghost holds the inflow's own value. A flux reads
 * only the value on the side. */
static SideCondition velocity_rules(const Scene *scene, const Side *side, bool is_normal) {
    if (side->type == SIDE_OPEN)
        return rules(GHOST_OPEN, GHOST_ZERO_GRADIENT);
    if (is_normal)
        return rules(GHOST_ON_FACE, GHOST_ON_FACE);
    if (side->type == SIDE_INFLOW)
        return rules(scene_has_flux_form(scene) ? GHOST_DIRICHLET : GHOST_VALUE, GHOST_DIRICHLET);
    const bool is_no_slip = side->type == SIDE_WALL && scene->fluid.viscosity > 0;
    return is_no_slip ? rules(GHOST_DIRICHLET, GHOST_DIRICHLET)
                      : rules(GHOST_ZERO_GRADIENT, GHOST_ZERO_GRADIENT);
}

static void set_side(Boundary *b, SideCondition condition, BoundaryValues values) {
    condition.values = values;
    b->sides[values.axis][values.end] = condition;
    b->changes |= quantity_depends_on_time(values.given);
}

/* Fluid enters an open side with the initial velocity. If it copied the velocity inside instead, an
 * inflow could draw energy from nowhere, and a long run would blow up. Along an axis with no wall
 * the uniform force accelerates the fluid outside too, so it may enter faster by that much. */
Boundary boundary_of_velocity(const Domain *d, Pool *pool, int component, const Field *velocity,
                              const double impulse[3]) {
    const int *ends = d->sides[component];
    const bool is_unbounded =
        domain_is_periodic(d, component) || (ends[0] == SIDE_OPEN && ends[1] == SIDE_OPEN);
    Boundary b = {.ghost_layers = 1,
                  .velocity = velocity,
                  .ambient_gain = is_unbounded ? &impulse[component] : NULL};
    FOR_SIDES (axis, end, d) {
        const Side *side = &d->scene->domain.sides[axis][end];
        const Quantity given = quantity_along(
            side->type == SIDE_OPEN ? &d->scene->initial.velocity : &side->velocity, component);
        set_side(&b, velocity_rules(d->scene, side, axis == component),
                 boundary_values_create(d, pool, given, component, axis, end));
    }
    return b;
}

Boundary boundary_of_scalar(const Domain *d, Pool *pool, int index, Velocity flux) {
    Boundary b = {.ghost_layers = 2, .flux = flux};
    FOR_SIDES (axis, end, d) {
        const Side *side = &d->scene->domain.sides[axis][end];
        set_side(&b, scalar_rules(side, index),
                 boundary_values_create(d, pool, side->scalar[index], AT_CENTERS, axis, end));
    }
    return b;
}

void boundary_set_time(const Domain *d, Boundary *b, double t) {
    FOR_SIDES (axis, end, d)
        boundary_values_set_time(d, &b->sides[axis][end].values, t);
}

void boundary_set_change(const Domain *d, Boundary *b, double t, double dt) {
    FOR_SIDES (axis, end, d)
        boundary_values_set_change(d, &b->sides[axis][end].values, t, dt);
}

/* An open side imposes nothing: what enters there is drawn in by the flow. */
double boundary_greatest(const Domain *d, const Boundary *b, double t) {
    double greatest = 0;
    FOR_SIDES (axis, end, d) {
        const BoundaryValues *v = &b->sides[axis][end].values;
        if (d->sides[axis][end] != SIDE_OPEN)
            greatest = fmax(greatest, boundary_values_greatest(d, v, t));
    }
    return greatest;
}

void boundary_widen_range(const Domain *d, const Boundary *b, double *low, double *high) {
    FOR_SIDES (axis, end, d)
        if (b->sides[axis][end].diffusion_rule == GHOST_DIRICHLET && !domain_is_periodic(d, axis)) {
            *low = fmin(*low, b->sides[axis][end].values.now.low);
            *high = fmax(*high, b->sides[axis][end].values.now.high);
        }
}

static GhostSide ghost_side_of(const Boundary *b, int axis, int end, GhostMode mode) {
    if (!b)
        return (GhostSide){GHOST_ZERO_GRADIENT, .inner_weight = 1, .second_layer = 1};
    const SideCondition *condition = &b->sides[axis][end];
    const bool advects = mode == GHOSTS_FOR_ADVECTION || mode == GHOSTS_FOR_DIVERGENCE;
    const int rule = advects ? condition->advection_rule : condition->diffusion_rule;
    GhostSide side = {rule,
                      .inner_weight = rule == GHOST_DIRICHLET ? -1 : (Real)(rule < GHOST_VALUE),
                      .second_layer = rule == GHOST_ON_FACE ? 0 : b->ghost_layers};
    if (mode == GHOSTS_HOMOGENEOUS)
        return side;
    const SideValues *given =
        mode == GHOSTS_OF_CHANGE ? &condition->values.change : &condition->values.now;
    side.varies = given->per_line.count > 0;
    side.uniform = given->uniform;
    side.values = given->per_line.view;
    return side;
}

static bool is_uniform(GhostSide side) {
    return side.rule != GHOST_OPEN && !side.varies;
}

static View normal_flow(const Boundary *b, int axis) {
    return !b ? (View){0} : b->velocity ? b->velocity[axis].storage : b->flux.along[axis];
}

/* A split periodic axis gets its ghosts with the halo. */
static GhostAxis ghost_axis_of(const Domain *d, const Field *field, GhostMode mode, int axis) {
    const bool is_filled = axis < grid_dimensions(&d->grid) &&
                           (mode != GHOSTS_FOR_DIVERGENCE || axis == field->location);
    GhostAxis ghosts = {normal_flow(field->boundary, axis),
                        {{.rule = GHOST_KEPT}, {.rule = GHOST_KEPT}}};
    for (int end = 0; end < 2 && is_filled; end++)
        if (domain_is_periodic(d, axis))
            ghosts.sides[end].rule = grid_is_split(&d->grid, axis) ? GHOST_KEPT : GHOST_PERIODIC;
        else if (mode != GHOSTS_PERIODIC_ONLY && domain_touches_side(d, axis, end))
            ghosts.sides[end] = ghost_side_of(field->boundary, axis, end, mode);
    return ghosts;
}

static GhostField ghost_field_of(const Field *field) {
    const Boundary *b = field->boundary;
    return (GhostField){field->storage, field->location,
                        .ambient_gain = b && b->ambient_gain ? (Real)*b->ambient_gain : 0};
}

void boundary_fill_ghosts_across(const Domain *d, const Field *field, GhostMode mode, int axis) {
    GhostArgs args = {d->grid, ghost_field_of(field), .axis = axis};
    args.field.axes[axis] = ghost_axis_of(d, field, mode, axis);
    GhostSide *sides = args.field.axes[axis].sides;
    for (int end = 0; end < 2; end++) {
        args.ends[end] = sides[end].rule == GHOST_KEPT ? 1 - end : end;
        sides[end] = sides[args.ends[end]];
    }
    args.is_uniform = is_uniform(sides[0]) && is_uniform(sides[1]);
    if (sides->rule == GHOST_PERIODIC)
        field_wrap(d->e, &d->grid, field->storage, axis);
    else if (sides->rule != GHOST_KEPT)
        LAUNCH_HEAVY(d->e, ghosts_across, grid_lines(&d->grid, axis), grid_line_work(axis), &args);
}

static void fill_at_once(const Domain *d, Field *const fields[], int count, GhostMode mode) {
    AllGhostsArgs args = {.grid = d->grid};
    Box box = wrap_box(&d->grid);
    box.high[2] = count;
    for (int n = 0; n < count; n++) {
        args.fields[n] = ghost_field_of(fields[n]);
        for (int axis = 0; axis < 3; axis++)
            args.fields[n].axes[axis] = ghost_axis_of(d, fields[n], mode, axis);
    }
    LAUNCH(d->e, ghosts_at_once, box, &args);
}

/* The axes go in turn, so that edges and corners get the earlier axes' ghosts. The periodic ones go
 * last, so that all their ghosts are true images, as those of a halo are. */
void boundary_fill_ghosts(const Domain *d, Field *const fields[], int count, GhostMode mode) {
    if (mode == GHOSTS_PERIODIC_ONLY && !d->grid.periodic)
        return;
    if (engine_has_latency(d->e)) {
        fill_at_once(d, fields, count, mode);
        return;
    }
    for (int n = 0; n < 2 * count; n++)
        FOR_AXES (axis, &d->grid)
            if (domain_is_periodic(d, axis) == n % 2)
                boundary_fill_ghosts_across(d, fields[n / 2], mode, axis);
}
