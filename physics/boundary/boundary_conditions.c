#include "physics/boundary/boundary_conditions.h"

#include "physics/boundary/boundary_conditions_kernels.h"
#include "physics/field.h"

#define FOR_SIDES(axis, end, d) \
    FOR_AXES (axis, &(d)->grid) \
        for (int end = 0; end < 2; end++)

/* What one part of a side does to a field. */
typedef struct {
    int advection, diffusion;
    Quantity given;
} PartRules;

/* `which` is the index of a scalar, or the component of the velocity. */
typedef PartRules RulesOf(const Scene *scene, const Side *part, int side, int which);

static PartRules rules(int advection, int diffusion, Quantity given) {
    return (PartRules){advection, diffusion, given};
}

/* Nothing diffuses out through a fan that only extracts. */
static PartRules scalar_rules(const Scene *scene, const Side *part, int side, int index) {
    const Quantity given = part->scalar[index], speed = quantity_along(&part->velocity, side / 2);
    const bool extracts = !speed.formula && (side % 2 ? speed.value > 0 : speed.value < 0);
    (void)scene;
    if (part->type == SIDE_OPEN)
        return rules(GHOST_OPEN, GHOST_ZERO_GRADIENT, given);
    if (part->type == SIDE_INFLOW && !extracts)
        return rules(GHOST_VALUE, GHOST_DIRICHLET, given);
    return rules(GHOST_ZERO_GRADIENT,
                 quantity_is_set(given) ? GHOST_DIRICHLET : GHOST_ZERO_GRADIENT, given);
}

/* A backtrace may end far beyond an inflow, so the ghost holds the inflow's own value. A flux reads
 * only the value on the side. */
static PartRules velocity_rules(const Scene *scene, const Side *part, int side, int component) {
    const Quantity given = quantity_along(&part->velocity, component);
    if (part->type == SIDE_OPEN)
        return rules(GHOST_OPEN, GHOST_ZERO_GRADIENT,
                     quantity_along(&scene->initial.velocity, component));
    if (side / 2 == component)
        return rules(GHOST_ON_FACE, GHOST_ON_FACE, given);
    if (part->type == SIDE_INFLOW)
        return rules(scene_has_flux_form(scene) ? GHOST_DIRICHLET : GHOST_VALUE, GHOST_DIRICHLET,
                     given);
    if (part->type == SIDE_WALL && scene->fluid.viscosity > 0)
        return rules(GHOST_DIRICHLET, GHOST_DIRICHLET, given);
    const bool has_wall_law = part->type == SIDE_WALL && scene_is_turbulent(scene);
    return rules(GHOST_ZERO_GRADIENT, has_wall_law ? GHOST_DIRICHLET : GHOST_ZERO_GRADIENT, given);
}

static PartRules flux_rules(const Scene *scene, const Side *part, int side, int index) {
    (void)scene, (void)side, (void)index;
    return rules(GHOST_ON_FACE, GHOST_ON_FACE, part->heat_flux);
}

/* One field on one side. */
typedef struct {
    const Domain *d;
    Pool *pool;
    RulesOf *rules_of;
    int side, which, location;
    double ambient;
} SideField;

enum { FOR_ADVECTION = -2, FOR_DIFFUSION = -1 };

/* `use` is one of the above, or the only part that gives anything. */
static BoundaryValues values_for(const SideField *f, int use) {
    const Side *side = scene_side(f->d->scene, f->side);
    BoundaryValues v = boundary_values_create(f->d, f->pool, f->side, f->location);
    v.ambient = f->ambient;
    v.is_carried = use == FOR_ADVECTION && f->location == AT_CENTERS && side->patches.count > 0;
    for (int part = 0; v.parts && part <= side->patches.count; part++) {
        const PartRules r = f->rules_of(f->d->scene, side_part(side, part), f->side, f->which);
        v.parts[part] = (PartCondition){r.given, use == FOR_ADVECTION ? r.advection : r.diffusion};
        if (use >= 0 && use != part)
            v.parts[part] =
                (PartCondition){{.value = (double)NAN},
                                f->rules_of == scalar_rules ? GHOST_ZERO_GRADIENT : GHOST_ON_FACE};
    }
    boundary_values_start(f->d, f->pool, &v);
    return v;
}

static BoundaryValues *values_for_each(const SideField *f, int first, int last) {
    BoundaryValues *all =
        pool_host(f->d->e, f->pool, (last - first + 1) * (int64_t)sizeof *all, NULL);
    for (int use = first; all && use <= last; use++)
        all[use - first] = values_for(f, use);
    return all;
}

/* On a side with patches the lines have weights of their own. The rule then only says whether the
 * face on the side is set too. */
static void set_side(Boundary *b, const SideField *f) {
    const Domain *d = f->d;
    const Side *side = scene_side(d->scene, f->side);
    const PartRules own = f->rules_of(d->scene, side, f->side, f->which);
    SideCondition *c = &b->sides[f->side / 2][f->side % 2];
    *c = (SideCondition){own.advection, own.diffusion, .values = values_for(f, FOR_ADVECTION)};
    if (side->patches.count > 0) {
        const bool is_normal = f->location == f->side / 2;
        c->advection_rule = c->diffusion_rule =
            is_normal && !side_is_partly_open(side) ? GHOST_ON_FACE : GHOST_DIRICHLET;
        c->diffused = values_for_each(f, FOR_DIFFUSION, FOR_DIFFUSION);
        if (is_normal || f->location == AT_CENTERS)
            c->alone = values_for_each(f, 0, side->patches.count);
    }
    b->changes |= c->values.changes;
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
    FOR_SCENE_SIDES (side, d->scene)
        set_side(&b, &(SideField){d, pool, velocity_rules, side, component, .location = component});
    return b;
}

Boundary boundary_of_scalar(const Domain *d, Pool *pool, int index, Velocity flux) {
    Boundary b = {.ghost_layers = 2, .flux = flux};
    FOR_SCENE_SIDES (side, d->scene) {
        const Side *all = scene_side(d->scene, side);
        set_side(&b, &(SideField){d, pool, scalar_rules, side, index, AT_CENTERS,
                                  scene_ambient(d->scene, index)});
        if (index == WISP_TEMPERATURE && side_has_heat_flux(all))
            b.sides[side / 2][side % 2].fluxes =
                values_for_each(&(SideField){d, pool, flux_rules, side, .location = AT_CENTERS}, 0,
                                all->patches.count);
    }
    return b;
}

static const BoundaryValues *diffused_values(const SideCondition *c) {
    return c->diffused ? c->diffused : &c->values;
}

GhostSide boundary_side(const Domain *d, const Boundary *b, int side) {
    const SideCondition *c = &b->sides[side / 2][side % 2];
    return boundary_values_side(d, diffused_values(c), &diffused_values(c)->now, c->diffusion_rule);
}

GhostSide boundary_part(const Domain *d, const Boundary *b, int side, int part) {
    const SideCondition *c = &b->sides[side / 2][side % 2];
    return c->alone
               ? boundary_values_side(d, &c->alone[part], &c->alone[part].now, c->diffusion_rule)
               : boundary_side(d, b, side);
}

bool boundary_part_is_fixed(const Domain *d, const Boundary *b, int side, int part) {
    const SideCondition *c = &b->sides[side / 2][side % 2];
    return domain_ok(d) &&
           (c->diffused ? c->diffused->parts[part].rule : c->diffusion_rule) == GHOST_DIRICHLET;
}

void boundary_set_time(const Domain *d, Boundary *b, double t) {
    FOR_SIDES (axis, end, d) {
        SideCondition *c = &b->sides[axis][end];
        boundary_values_set_time(d, &c->values, t);
        if (c->diffused)
            boundary_values_set_time(d, c->diffused, t);
        FOR_PARTS_OF_SIDE (part, &d->scene->domain.sides[axis][end]) {
            if (c->alone)
                boundary_values_set_time(d, &c->alone[part], t);
            if (c->fluxes)
                boundary_values_set_time(d, &c->fluxes[part], t);
        }
    }
}

void boundary_set_change(const Domain *d, Boundary *b, double t, double dt) {
    FOR_SIDES (axis, end, d) {
        SideCondition *c = &b->sides[axis][end];
        boundary_values_set_change(d, c->diffused ? c->diffused : &c->values, t, dt);
    }
}

/* What is open imposes nothing: what enters there is drawn in by the flow. */
double boundary_greatest(const Domain *d, const Boundary *b, double t) {
    double greatest = 0;
    FOR_SIDES (axis, end, d) {
        const SideCondition *c = &b->sides[axis][end];
        if (c->advection_rule != GHOST_OPEN)
            greatest = fmax(greatest, boundary_values_greatest(d, diffused_values(c), t));
    }
    return greatest;
}

void boundary_widen_range(const Domain *d, const Boundary *b, double *low, double *high) {
    FOR_SIDES (axis, end, d)
        if (b->sides[axis][end].diffusion_rule == GHOST_DIRICHLET && !domain_is_periodic(d, axis)) {
            *low = fmin(*low, diffused_values(&b->sides[axis][end])->now.low);
            *high = fmax(*high, diffused_values(&b->sides[axis][end])->now.high);
        }
}

static GhostSide ghost_side_of(const Domain *d, const Boundary *b, int axis, int end,
                               GhostMode mode) {
    if (!b)
        return (GhostSide){GHOST_ZERO_GRADIENT, .inner_weight = 1, .second_layer = 1};
    const SideCondition *c = &b->sides[axis][end];
    const bool advects = mode == GHOSTS_FOR_ADVECTION || mode == GHOSTS_FOR_DIVERGENCE;
    const BoundaryValues *v = advects ? &c->values : diffused_values(c);
    const SideValues *given = mode == GHOSTS_OF_CHANGE ? &v->change : &v->now;
    GhostSide side = boundary_values_side(d, v, mode == GHOSTS_HOMOGENEOUS ? NULL : given,
                                          advects ? c->advection_rule : c->diffusion_rule);
    side.second_layer = side.rule == GHOST_ON_FACE ? 0 : b->ghost_layers;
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
            ghosts.sides[end] = ghost_side_of(d, field->boundary, axis, end, mode);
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
    for (int n = 0; n < count; n++) {
        const int wanted = mode == GHOSTS_FOR_DIVERGENCE ? 1 << fields[n]->location : ~0;
        FOR_AXES (axis, &d->grid)
            if (!domain_is_periodic(d, axis))
                boundary_fill_ghosts_across(d, fields[n], mode, axis);
        field_wrap_axes(d->e, &d->grid, fields[n]->storage, d->grid.periodic & wanted);
    }
}
