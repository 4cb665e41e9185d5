#include "physics/advection/transport.h"

#include "physics/advection/occupancy.h"
#include "physics/advection/sweep.h"
#include "physics/advection/transport_kernels.h"
#include "physics/advection/volume_correction.h"

/* Only a flow that has blown up needs more substeps than this. */
enum { MAX_SUBSTEPS = 1 << 12 };

/* Where outflows must be cut back, a cell keeps a little, so that its value stays well defined. */
static const Real MOST_OUTFLOW = (Real)(15.0 / 16);

/* How one transport is taken. */
typedef struct {
    Region cells; /* no scalar can reach any other */
    int reach;    /* by how many cells that exceeds what they occupy */
    Velocity flux;
    double gain;       /* the volume that crosses a face in all substeps, over its flux */
    bool has_own_flux; /* whether that is in scratch fields, and not the velocity itself */
    int substeps;
    bool runs_dry;          /* whether even those would take more from some cell than it holds */
    bool excess_would_show; /* whether some scalar's output might then miss part of its total */
} Plan;

/* Their volumes change, and so they are swept even while they hold no scalar. */
static Box cells_at_moving_walls(const Transport *tr) {
    return tr->ends_step ? tr->o->swept : obstacles_moving_cells(tr->d, tr->o);
}

/* The cells that are about to be supplied or remapped. */
static Box supplied_cells(const Transport *tr, double t, double dt) {
    const Domain *d = tr->d;
    Box cells = box_union(emitters_cells(d, tr->emitters, t, dt), cells_at_moving_walls(tr));
    if (tr->source)
        cells = box_union(cells, tr->source->cells);
    FOR_ACTIVE_SCALARS (q, tr->scalars)
        for (int side = 0; side < 2 * grid_dimensions(&d->grid); side++) {
            const int axis = side / 2, end = side % 2;
            const SideValues *given = &q->boundary.sides[axis][end].values.now;
            if (side_has_type(scene_side(d->scene, side), SIDE_INFLOW) &&
                (given->low != 0 || given->high != 0))
                cells = box_union(cells, domain_side_cells(d, axis, end));
        }
    return cells;
}

static TransportArgs transport_args(const Transport *tr, const Plan *plan) {
    return (TransportArgs){.grid = tr->d->grid,
                           .cut_cells = tr->o->cut_cells,
                           .cut = tr->o->cut,
                           .cells = plan->cells,
                           .flux = plan->flux,
                           .earlier = plan->has_own_flux ? plan->flux : tr->from,
                           .gain = (Real)plan->gain,
                           .is_velocity = !plan->has_own_flux,
                           .excess = field_interior(&tr->scalars->excess),
                           .substeps = (Real)plan->substeps,
                           .resets = tr->prepare ? 1 : 0};
}

/* Only half of the excess that output shows counts as safe, since the scalars will have moved. */
static Demand forecast(const Transport *tr, TransportArgs args, Plan *plan) {
    const Domain *d = tr->d;
    const double allowed = fmax(d->scene->solver.tolerance / 500, (double)REAL_EPSILON);
    args.safe_excess = (Real)(scalars_shown_excess(d) / 2);
    plan->excess_would_show = false;
    Forecast ahead = {0};
    CarriedScalar *batch[SCALARS_AT_ONCE];
    for (int next = 0, count;
         (count = scalars_next_batch(tr->scalars, &next, batch, SCALARS_AT_ONCE));) {
        for (int n = 0; n < SCALARS_AT_ONCE; n++)
            args.q[n] = field_interior(&batch[n % count]->field);
        DOMAIN_REDUCE(d, d->result, transport_demand, args.cells.box, &args);
        scalar_download(d->e, &ahead, d->result, sizeof ahead);
        for (int n = 0; n < count; n++)
            plan->excess_would_show |=
                (double)ahead.sums[n].second > allowed * (double)ahead.sums[n].first;
    }
    return ahead.demand;
}

static int whole_substeps(Real demand) {
    return (int)fmin(fmax(ceil((double)demand - 1e-5), 1), MAX_SUBSTEPS);
}

static void count_substeps(const Transport *tr, Plan *plan) {
    const Domain *d = tr->d;
    const TransportArgs args = transport_args(tr, plan);
    Demand all = forecast(tr, args, plan), parents = {0};
    if (tr->o->cut_cells.present) {
        domain_exchange(d, args.excess, (Halo){1, .skips_edges = true, .within = &tr->o->cut});
        DOMAIN_REDUCE(d, d->result, transport_demand_of_parents,
                      box_intersection(domain_cells_near(d, plan->cells.box, 1), tr->o->cut),
                      &args);
        scalar_download(d->e, &parents, d->result, sizeof parents);
    }
    all = demand_join(all, parents);
    plan->substeps = whole_substeps(all.substeps);
    plan->runs_dry = all.shortage > 0 || !(all.substeps < MAX_SUBSTEPS);
    /* A wall that is about to move nearly empties the cells ahead of it. They may fall behind,
     * since the step's second half restores every volume. Limiting takes half as long as a sweep.
     */
    const int fewer = whole_substeps(all.if_half_full);
    if (tr->o->move && !tr->ends_step && (plan->runs_dry || 3 * fewer < 2 * plan->substeps)) {
        plan->substeps = fewer;
        plan->runs_dry = true;
    }
}

/* A scalar spreads by up to a cell in a substep, and the number of those depends on the cells. An
 * exchange with small cells, before the substeps and after, spreads it by one more. */
static void find_reach(const Transport *tr, Plan *plan) {
    const Domain *d = tr->d;
    const int exchanges = 2 * tr->o->cut_cells.present;
    do {
        const int wanted = plan->substeps + exchanges;
        if (wanted > plan->reach)
            region_grow(d, tr->scalars, &plan->cells, wanted - plan->reach);
        plan->reach = int_max(plan->reach, wanted);
        if (tr->prepare)
            tr->prepare(tr->self, &plan->cells);
        count_substeps(tr, plan);
    } while (plan->substeps + exchanges > plan->reach);
}

/* Gives the plan fluxes of its own: the velocity through the open part of each face, less the
 * gradient of `potential` if that is given. A rank also computes those of one layer of its halo. */
static void store_fluxes(const Transport *tr, Plan *plan, Box cells, View potential) {
    const Domain *d = tr->d;
    FaceFluxArgs args = {tr->pressure->multigrid.levels[0].A, .potential = potential,
                         .gain = (Real)plan->gain};
    cells = grid_near(&d->grid, cells, 1);
    FOR_AXES (axis, &d->grid) {
        args.axis = axis;
        args.aperture = tr->pressure->aperture.along[axis];
        args.u = plan->flux.along[axis];
        args.earlier = tr->from.along[axis];
        args.to = plan->flux.along[axis] = scratch_acquire(d->scratch, "volume flux");
        if (potential.address)
            LAUNCH(d->e, transport_corrected_flux, box_with_faces(cells, axis), &args);
        else
            LAUNCH(d->e, transport_face_flux, box_with_faces(cells, axis), &args);
    }
    plan->gain = 1;
    plan->has_own_flux = true;
}

static void correct_fluxes(const Transport *tr, Plan *plan) {
    const Domain *d = tr->d;
    const View residual = scratch_acquire(d->scratch, "excess of volume");
    TransportArgs args = transport_args(tr, plan);
    args.to = residual;
    DOMAIN_LAUNCH(d, transport_final_excess, grid_cells(&d->grid), &args);
    const View potential =
        volume_correction(d, &tr->pressure->multigrid, residual, scalars_shown_excess(d) / 4);
    scratch_release(d->scratch, residual);
    store_fluxes(tr, plan, grid_cells(&d->grid), potential);
    scratch_release(d->scratch, potential);
}

/* Without obstacles a cell runs dry only if a side drains a sealed box. Its volume is then reset.
 */
static Plan make_plan(const Transport *tr, Region occupied, double dt) {
    const Domain *d = tr->d;
    const bool is_cut = tr->o->cut_cells.present;
    Plan plan = {occupied, .flux = tr->to, .gain = dt / d->h};
    const double guess = 1 + (double)OUTFLOW_MARGIN * tr->speed * plan.gain + 2 * is_cut;
    plan.substeps = (int)fmin(guess, MAX_SUBSTEPS);
    const bool walls_move = tr->ends_step && obstacles_travel(tr->o) > 0;
    if (!walls_move)
        find_reach(tr, &plan);
    if (walls_move || (tr->ends_step && plan.excess_would_show)) {
        correct_fluxes(tr, &plan);
        find_reach(tr, &plan);
    }
    if (plan.runs_dry && !is_cut) {
        scalars_absorb_excess(d, tr->o, tr->scalars);
        plan.runs_dry = false;
    }
    if (!plan.has_own_flux &&
        (plan.runs_dry || tr->from.along[0].address != tr->to.along[0].address))
        store_fluxes(tr, &plan, domain_cells_near(d, plan.cells.box, 1), (View){0});
    return plan;
}

/* A small cell would need tiny substeps. So it borrows from its parent the fluid that one substep
 * takes from it, and afterwards gives back all but its own volume. At rest nothing is mixed. */
static void exchange_with_parents(const Transport *tr, const Plan *plan, bool borrows) {
    const Domain *d = tr->d;
    const Box cells = box_intersection(plan->cells.box, tr->o->cut);
    if (box_points(cells) == 0)
        return;
    TransportArgs args = transport_args(tr, plan);
    args.borrows = borrows;
    args.to = scratch_acquire(d->scratch, "flux to small cells");
    FOR_AXES (axis, &d->grid) {
        args.axis = axis;
        domain_exchange(d, args.excess, (Halo){1, ~(1 << axis), .within = &cells});
        DOMAIN_LAUNCH(d, transport_loan, box_with_faces(cells, axis), &args);
        sweep_scalars(
            d, tr->o, tr->scalars,
            (Sweep){axis, {.box = cells}, args.to, 1, true, .most_outflow = MOST_OUTFLOW});
    }
    scratch_release(d->scratch, args.to);
}

static void substep(const Transport *tr, const Plan *plan, bool is_reversed, double dt) {
    const int dimensions = grid_dimensions(&tr->d->grid);
    for (int n = 0; n < dimensions; n++) {
        const int axis = is_reversed ? dimensions - 1 - n : n;
        sweep_scalars(tr->d, tr->o, tr->scalars,
                      (Sweep){axis, plan->cells, plan->flux.along[axis],
                              (Real)(plan->gain / plan->substeps), .seconds = dt, .decays = n == 0,
                              .normal = tr->u->along[axis].boundary,
                              .most_outflow = plan->runs_dry ? MOST_OUTFLOW : 0,
                              .is_velocity = !plan->has_own_flux});
    }
}

static void reset_volumes(const Transport *tr, const Plan *plan) {
    TransportArgs args = transport_args(tr, plan);
    args.excess = field_write(&tr->scalars->excess);
    if (scene_makes_volume(tr->d->scene))
        FOR_ACTIVE_SCALARS (q, tr->scalars) {
            args.to = scalar_write(q, box_of(0, 0, 0));
            DOMAIN_LAUNCH(tr->d, transport_dilute, plan->cells.box, &args);
        }
    DOMAIN_LAUNCH(tr->d, transport_clear_excess, plan->cells.box, &args);
}

static void emit(const Transport *tr, double t, double dt) {
    engine_charge(tr->d->e, WISP_PHASE_EMIT);
    emit_scalars(tr->d, tr->o, tr->emitters, tr->scalars, t, dt);
    engine_charge(tr->d->e, WISP_PHASE_ADVECT);
}

/* Strang splitting: the emitters act for half a substep before each and after it. */
static void take_substeps(const Transport *tr, const Plan *plan, double t, double dt) {
    const double each = dt / plan->substeps;
    emit(tr, t, each / 2);
    exchange_with_parents(tr, plan, true);
    for (int n = 0; n < plan->substeps; n++) {
        if (n > 0)
            emit(tr, t + (n - 0.5) * each, each);
        substep(tr, plan, (n + tr->is_reversed) % 2, each);
        if (tr->prepare)
            reset_volumes(tr, plan);
    }
    exchange_with_parents(tr, plan, false);
    emit(tr, t + dt - each / 2, each / 2);
}

bool transport_scalars(const Transport *tr, double t, double dt) {
    const Domain *d = tr->d;
    scalars_set_boundary_time(d, tr->scalars, t + dt / 2);
    if (!scalars_are_active(tr->scalars))
        return tr->is_reversed;
    const Region occupied = occupied_region(d, tr->scalars, supplied_cells(tr, t, dt));
    if (box_points(occupied.box) == 0)
        return tr->is_reversed;
    if (tr->source)
        volume_source_dilute(d, tr->o, tr->source, tr->scalars, dt);
    const Plan plan = make_plan(tr, occupied, dt);
    FOR_ACTIVE_SCALARS (q, tr->scalars)
        q->boundary.flux = plan.flux;
    take_substeps(tr, &plan, t, dt);
    FOR_ACTIVE_SCALARS (q, tr->scalars)
        q->reached = plan.cells;
    FOR_AXES (axis, &d->grid)
        if (plan.has_own_flux)
            scratch_release(d->scratch, plan.flux.along[axis]);
    return (plan.substeps + tr->is_reversed) % 2;
}
