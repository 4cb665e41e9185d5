#include "physics/smoke/diffusion_weights.h"

#include "physics/boundary/patches.h"
#include "physics/smoke/diffusion_weights_kernels.h"

DiffusionWeights diffusion_weights_create(const Domain *d, Pool *pool) {
    DiffusionWeights w = {.links = domain_zero_velocity(d, pool)};
    w.diagonal = domain_zeros(d, pool);
    w.source = domain_zeros(d, pool);
    return w;
}

static WeightArgs weight_args(const Medium *m, const DiffusionWeights *w, const CarriedScalar *q) {
    const DiffusionWeights own = w ? *w : (DiffusionWeights){0};
    return (WeightArgs){{m->d->grid, m->o->cut_cells, .surfaces = m->o->surfaces_on_engine.view,
                         .h = (Real)m->d->h},
                        .eddy = field_interior(&m->scalars->excess), /* any finite field */
                        .diffusivity = (Real)q->diffusivity,
                        .excess = field_interior(&m->scalars->excess),
                        own.links,
                        own.diagonal,
                        own.source};
}

static bool is_fixed_on_side(const Domain *d, const CarriedScalar *q, int side) {
    bool any = false;
    FOR_PARTS_OF_SIDE (part, scene_side(d->scene, side))
        any |= boundary_part_is_fixed(d, &q->boundary, side, part);
    return any;
}

static void set_links(const Medium *m, const CarriedScalar *q, WeightArgs args) {
    const Domain *d = m->d;
    FOR_AXES (axis, &d->grid) {
        Field links = field_at_centers(args.links.along[axis]);
        args.axis = axis;
        DOMAIN_LAUNCH(d, weight_of_face, grid_cells(&d->grid), &args);
        for (args.side = 2 * axis; args.side < 2 * axis + 2 && !domain_is_periodic(d, axis);
             args.side++) {
            args.has_wall = args.is_turbulent && is_fixed_on_side(d, q, args.side) &&
                            side_has_type(scene_side(d->scene, args.side), SIDE_WALL);
            if (args.has_wall)
                args.values = subgrid_wall(d, m->subgrid, args.side, AT_CENTERS);
            DOMAIN_LAUNCH(d, weight_of_side, domain_side_cells(d, axis, args.side % 2), &args);
        }
        field_read(d, &links, GHOSTS_PERIODIC_ONLY);
    }
}

static Scalar slot_of(const Medium *m, double *terms, int term) {
    return terms ? tally_slot(m->scalars->tally, &terms[term], 1) : m->d->result;
}

static void add_fluxes(const Medium *m, const CarriedScalar *q, WeightArgs args, double *terms) {
    const Domain *d = m->d;
    for (args.obstacle = 0; args.obstacle < m->o->count; args.obstacle++) {
        if (m->o->surfaces[args.obstacle].flux == 0)
            continue;
        const Scalar sum = slot_of(m, terms, budget_term_of_obstacle(d->scene, args.obstacle));
        DOMAIN_REDUCE(d, sum, weight_obstacle_flux, obstacles_points(d, m->o, AT_CENTERS), &args);
    }
    FOR_SCENE_SIDES (side, d->scene) {
        const Side *all = scene_side(d->scene, side);
        const BoundaryValues *fluxes = q->boundary.sides[side / 2][side % 2].fluxes;
        args.side = side;
        for (int part = 0; fluxes && part <= all->patches.count; part++) {
            if (!quantity_is_nonzero(side_part(all, part)->heat_flux))
                continue;
            const Scalar sum = slot_of(m, terms, budget_term_of_part(d->scene, side, part));
            args.values = boundary_values_side(d, &fluxes[part], &fluxes[part].now, GHOST_VALUE);
            DOMAIN_REDUCE(d, sum, weight_side_flux, part_cells(d, side, part), &args);
        }
    }
}

double diffusion_weights_set(const Medium *m, const DiffusionWeights *w, const CarriedScalar *q,
                             double t, double *terms) {
    const Domain *d = m->d;
    WeightArgs args = weight_args(m, w, q);
    const View surfaces = obstacles_surfaces(d, m->o, q->index, t);
    if (m->subgrid) {
        args.law = wall_law_of(d, m->o, m->u, surfaces);
        args.is_turbulent = q->diffusivity > 0 && scalar_has_fixed_walls(d, q);
        args.resistance =
            sublayer_resistance((Real)fmin(d->scene->fluid.viscosity / q->diffusivity, 1e9));
        args.eddy = field_read(d, &m->subgrid->eddy, GHOSTS_FOR_DIFFUSION);
        args.eddy_gain = (Real)(1 / TURBULENT_SCHMIDT_NUMBER);
    }
    set_links(m, q, args);
    domain_clear(d, w->diagonal);
    domain_clear(d, w->source);
    if (scene_obstacles_give(d->scene, q->index))
        DOMAIN_LAUNCH(d, weight_of_walls, obstacles_points(d, m->o, AT_CENTERS), &args);
    add_fluxes(m, q, args, terms);
    DOMAIN_REDUCE(d, d->result, weight_stiffness, grid_cells(&d->grid), &args);
    return scalar_read(d->e, d->result);
}

void diffusion_tally_walls(const Medium *m, const DiffusionWeights *w, const CarriedScalar *q,
                           View values, double *terms) {
    const Domain *d = m->d;
    WeightArgs args = weight_args(m, w, q);
    args.q = values;
    for (args.obstacle = 0; args.obstacle < m->o->count; args.obstacle++) {
        if (!obstacle_fixes(scene_obstacle(d->scene, args.obstacle), q->index))
            continue;
        const Scalar sum = slot_of(m, terms, budget_term_of_obstacle(d->scene, args.obstacle));
        DOMAIN_REDUCE(d, sum, conducted_by_obstacle, obstacles_points(d, m->o, AT_CENTERS), &args);
    }
    FOR_SCENE_SIDES (side, d->scene)
        FOR_PARTS_OF_SIDE (part, scene_side(d->scene, side)) {
            if (!boundary_part_is_fixed(d, &q->boundary, side, part))
                continue;
            const Scalar sum = slot_of(m, terms, budget_term_of_part(d->scene, side, part));
            args.side = side;
            args.values = boundary_part(d, &q->boundary, side, part);
            DOMAIN_REDUCE(d, sum, conducted_by_side, part_cells(d, side, part), &args);
        }
}

bool scalar_has_fixed_walls(const Domain *d, const CarriedScalar *q) {
    bool has = false;
    for (int n = 0; n < d->scene->obstacles.count; n++)
        has |= obstacle_fixes(scene_obstacle(d->scene, n), q->index);
    FOR_SCENE_SIDES (side, d->scene)
        has |= is_fixed_on_side(d, q, side);
    return has;
}
