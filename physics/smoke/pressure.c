#include "physics/smoke/pressure.h"

#include "engine/scaling.h"
#include "physics/boundary/boundary_conditions.h"
#include "physics/smoke/diffusion.h"
#include "physics/smoke/pressure_kernels.h"

/* A V-cycle gains about a digit, so a solve that needs this many has stalled. */
enum { MAX_ITERATIONS = 200, ITERATIONS_BEFORE_BALANCING = 40 };

/* One run of CG reduces the residual by no more than this. Beyond it, rounding has left a constant
 * in the residual of a sealed region, which the V-cycle amplifies until the iteration diverges. */
static const double GREATEST_GAIN = 64 * (double)REAL_EPSILON;

/* With viscosity or second order in time, a step feels the last pressure like any force, and the
 * projection solves only for its change. */
static bool scene_is_incremental(const Scene *scene) {
    return scene->fluid.viscosity > 0 || scene_is_conservative(scene);
}

void pressure_init(const Flow *f, Pool *pool, Pressure *pressure) {
    Laplacian A = {.grid = f->grid, .stored = f->solids.present, .cut = f->near_solids};
    FOR_AXES (axis, &f->grid) {
        A.weight[axis] = f->solids.open.along[axis];
        A.periodic[axis] = flow_is_periodic(f, axis);
        for (int end = 0; end < 2; end++) /* an open side has p = 0 half a cell away */
            A.side[axis][end] = flow_side(f, axis, end) == SIDE_OPEN ? 2 : (Real)A.periodic[axis];
    }
    pressure->is_incremental = scene_is_incremental(f->scene);
    pressure->p = field_zeros(f->e, pool, &f->grid);
    pressure->solved = pressure->is_incremental ? field_zeros(f->e, pool, &f->grid) : pressure->p;
    pressure->cg = cg_create(f->e, pool, f->grid, f->spare);
    multigrid_init_in(f->e, pool, &pressure->multigrid, &A, f->spare[CG_VECTORS]);
}

double pressure_storage(const Scene *scene, const WispGrid *grid) {
    const int own = 1 + scene_is_incremental(scene), borrowed = 1; /* the cycle's scratch */
    return (own - borrowed) * field_storage(grid->cells, grid->dimensions) +
           multigrid_storage(grid->cells, grid->dimensions, scene->obstacles.count > 0);
}

void pressure_follow_obstacles(const Flow *f, Pressure *pressure) {
    multigrid_cut(&pressure->multigrid, f->near_solids);
    multigrid_update(f->e, &pressure->multigrid);
}

void pressure_visit(const Flow *f, Pressure *pressure, Visit *v) {
    if (pressure->is_incremental)
        visit_field(v, "projection/change", &f->grid, pressure->solved);
    visit_flag(v, "projection/balances", &pressure->balances);
    if (visit_restores(v))
        pressure_follow_obstacles(f, pressure);
}

/* The 2-norms of the right-hand side, the residual, the velocity and the pressure. */
typedef struct {
    double b, r, u, p;
} PressureNorms;

static PressureNorms measure_residual(const Flow *f, const PressureArgs *given) {
    PressureArgs args = *given;
    PressureSquares squares;
    laplacian_wrap(f->e, &args.A, args.p);
    do {
        REDUCE(f->e, f->result, pressure_residual, grid_cells(&f->grid), &args);
        scalar_download(f->e, &squares, f->result, sizeof squares);
    } while (scaling_corrects(&args.scale, squares.peak));
    return (PressureNorms){scaling_root(squares.b, args.scale), scaling_root(squares.r, args.scale),
                           scaling_root(squares.u, args.scale),
                           scaling_root(squares.p, args.scale)};
}

/* The residual that rounding u, p and b leaves, however well the equation is solved. */
static double rounding_level(const Flow *f, PressureNorms norms, double courant) {
    const double u = (double)REAL_EPSILON * norms.u + flow_underflow_level(f),
                 p = (double)REAL_EPSILON * norms.p + flow_underflow_level(f);
    return u / courant + 2 * (p + (double)REAL_EPSILON * norms.b);
}

static PressureNorms start_afresh(const Flow *f, const PressureArgs *args) {
    array_clear(f->e, field_array(&f->grid, args->p));
    return measure_residual(f, args);
}

/* One run of CG, from the residual that has been measured. If it balances, it first takes out of
 * that what no pressure can. Returns whether it stopped at its greatest gain, above the target. */
static bool run_cg(const Flow *f, const Pressure *pressure, const PressureArgs *args,
                   PressureNorms norms, int most, Projection *projection) {
    const double courant = (double)args->courant;
    const double target =
        fmax(f->scene->solver.tolerance * norms.b, rounding_level(f, norms, courant));
    Balance removed = {.rest = norms.r};
    if (pressure->balances)
        removed = balance_regions(f, args->r, courant, target);
    const Multigrid *mg = &pressure->multigrid;
    const SolveGoal goal = {fmax(target, GREATEST_GAIN * removed.rest), most};
    const SolveResult cg = cg_iterate(f->e, &pressure->cg, multigrid_laplacian(mg),
                                      multigrid_preconditioner(mg), args->p, removed.rest, goal);
    *projection = (Projection){projection->iterations + cg.iterations, norms.b * courant,
                               .converged = cg.outcome == SOLVE_CONVERGED};
    if (cg.outcome == SOLVE_NOT_FINITE)
        projection->before = (double)NAN;
    else if (removed.norm > target)
        projection->imbalance = removed.worst;
    return projection->converged && cg.residual > target;
}

/* A second run starts from the true residual, and knows the rounding level of the solution. */
static Projection iterate(const Flow *f, const Pressure *pressure, const PressureArgs *args,
                          PressureNorms norms, int most) {
    Projection projection = {0};
    if (run_cg(f, pressure, args, norms, most, &projection))
        run_cg(f, pressure, args, measure_residual(f, args), most, &projection);
    return projection;
}

/* Only an inflow or a moving wall can upset the balance of a sealed region. Finding the regions is
 * the host's work, so it is done only once a solve has failed. */
static Projection solve(const Flow *f, Pressure *pressure, const PressureArgs *args) {
    PressureNorms norms = measure_residual(f, args);
    /* Even with a larger residual than none, the last pressure has the long waves right. */
    if (norms.r > 4 * norms.b)
        norms = start_afresh(f, args);
    const bool may_balance =
        !pressure->balances && (flow_walls_move(f) || flow_has_side(f, SIDE_INFLOW));
    Projection projection = iterate(f, pressure, args, norms,
                                    may_balance ? ITERATIONS_BEFORE_BALANCING : MAX_ITERATIONS);
    if (!projection.converged && may_balance && isfinite(norms.b)) {
        pressure->balances = true;
        const int wasted = projection.iterations;
        projection = iterate(f, pressure, args, start_afresh(f, args), MAX_ITERATIONS);
        projection.iterations += wasted;
    }
    return projection;
}

static PressureArgs pressure_args(const Flow *f, const Pressure *pressure, Velocity u, View p,
                                  double dt) {
    return (PressureArgs){.A = pressure->multigrid.levels[0].A,
                          .u = u,
                          .wall = f->solids.velocity,
                          .p = p,
                          .r = pressure->cg.r,
                          .courant = (Real)(dt / f->h),
                          .scale = 1,
                          .mean = f->result,
                          .whole = pressure->p,
                          .is_change = (Real)pressure->is_incremental,
                          .alpha = (Real)diffusion_number(f, 0, dt)};
}

static void subtract_gradient(const Flow *f, PressureArgs args) {
    laplacian_wrap(f->e, &args.A, args.p);
    REDUCE(f->e, args.mean, pressure_push, grid_cells(&f->grid), &args);
    FOR_AXES (axis, &f->grid)
        if (flow_side(f, axis, 1) == SIDE_OPEN) {
            Box last = grid_cells(&f->grid);
            last.low[axis] = last.high[axis] - 1;
            args.axis = axis;
            LAUNCH(f->e, pressure_push_out, last, &args);
        }
}

void pressure_push_on(const Flow *f, const Pressure *pressure, Velocity to, double dt) {
    subtract_gradient(f, pressure_args(f, pressure, to, pressure->p, dt));
}

/* The solver works in the spares, which the other phases have left in the cache. */
static void borrow_spares(const Flow *f, Pressure *pressure) {
    pressure->cg.r = f->spare[0];
    pressure->cg.p = f->spare[1];
    pressure->cg.z = f->spare[2];
    pressure->multigrid.levels[0].work = f->spare[3];
    const ClearArgs args = {f->grid, {f->spare[0], f->spare[1], f->spare[2], f->spare[3]}};
    FOR_AXES (axis, &f->grid)
        for (int end = 0; end < 2; end++) {
            Box beyond = grid_cells(&f->grid);
            beyond.low[axis] = end ? beyond.high[axis] : -1;
            beyond.high[axis] = beyond.low[axis] + 1;
            if (flow_side(f, axis, end) == SIDE_OPEN)
                LAUNCH(f->e, pressure_clear, beyond, &args);
        }
}

Projection flow_project(const Flow *f, Pressure *pressure, double dt) {
    borrow_spares(f, pressure);
    const PressureArgs args = pressure_args(f, pressure, f->u, pressure->solved, dt);
    ghosts_close_walls(f);
    const Projection projection = solve(f, pressure, &args);
    subtract_gradient(f, args);
    /* A sealed box fixes p only up to a constant, which would drift and cost p its digits. */
    if (!flow_has_side(f, SIDE_OPEN))
        LAUNCH(f->e, pressure_remove_mean, grid_cells(&f->grid), &args);
    if (pressure->is_incremental) {
        laplacian_wrap(f->e, &args.A, args.p);
        LAUNCH(f->e, pressure_accumulate, grid_cells(&f->grid), &args);
    }
    ghosts_fill_velocity(f);
    return projection;
}
