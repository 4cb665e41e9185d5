#include "physics/smoke/pressure.h"

#include "engine/scaling.h"
#include "engine/vector.h"
#include "physics/smoke/diffusion.h"
#include "physics/smoke/pressure_kernels.h"

/* A V-cycle gains about a digit, so a solve that needs this many has stalled. */
enum { MAX_ITERATIONS = 200, ITERATIONS_BEFORE_COMPATIBILITY = 40 };

/* One run of CG reduces the residual by no more than this factor. Beyond it, rounding has left a
 * constant in a sealed region's residual, which the V-cycle amplifies until CG diverges. */
static const double MAX_REDUCTION = 64 * (double)REAL_EPSILON;

static bool scene_is_incremental(const Scene *scene) {
    return scene->fluid.viscosity > 0 || scene_has_flux_form(scene);
}

/* The solver has no vectors of its own: each projection lends it scratch fields. */
void pressure_init(const Domain *d, const Obstacles *o, Pool *pool, Pressure *pressure) {
    const bool has_mobility = scene_has_mobility(d->scene);
    Laplacian A = {.grid = d->grid, .stored = o->cut_cells.present || has_mobility, .cut = o->cut};
    pressure->aperture = o->cut_cells.aperture;
    pressure->wall_velocity = o->cut_cells.wall_velocity;
    if (has_mobility && !o->cut_cells.present) {
        const View ones = domain_zeros(d, pool);
        array_fill(d->e, field_array(&d->grid, ones), 1);
        pressure->aperture = (Velocity){{ones, ones, ones}};
        const View zeros = domain_zeros(d, pool);
        pressure->wall_velocity = (Velocity){{zeros, zeros, zeros}};
    }
    FOR_AXES (axis, &d->grid) {
        A.weight[axis] = has_mobility ? domain_zeros(d, pool) : pressure->aperture.along[axis];
        if (has_mobility)
            domain_copy(d, A.weight[axis], pressure->aperture.along[axis]);
        A.periodic[axis] = domain_is_periodic(d, axis);
        for (int end = 0; end < 2; end++) /* an open side has p = 0 half a cell away */
            A.side[axis][end] = d->sides[axis][end] == SIDE_OPEN ? 2 : (Real)A.periodic[axis];
    }
    pressure->is_incremental = scene_is_incremental(d->scene);
    pressure->p = domain_zeros(d, pool);
    pressure->unknown = pressure->is_incremental ? domain_zeros(d, pool) : pressure->p;
    pressure->last = pressure->is_incremental ? domain_zeros(d, pool) : pressure->p;
    pressure->cg = cg_create(d->e, pool, d->grid, (View[CG_VECTORS]){{0}});
    multigrid_init_without_scratch(d->e, pool, &pressure->multigrid, &A);
}

double pressure_storage(const Scene *scene, const WispGrid *grid) {
    const bool has_mobility = scene_has_mobility(scene), has_obstacles = scene->obstacles.count > 0;
    const int own = 1 + 2 * scene_is_incremental(scene) +
                    has_mobility * (grid->dimensions + 2 * !has_obstacles);
    const int borrowed = 1; /* the V-cycle's scratch */
    return (own - borrowed) * field_storage(grid->cells, grid->dimensions) +
           multigrid_storage(grid->cells, grid->dimensions, has_obstacles || has_mobility) +
           (double)sizeof(ScalarValue[CG_BATCH]) / sizeof(Real);
}

void pressure_update_matrix(const Domain *d, Pressure *pressure, Box cut) {
    multigrid_update(d->e, &pressure->multigrid, cut);
}

void pressure_serialize(const Domain *d, Pressure *pressure, Serializer *s) {
    if (pressure->is_incremental)
        serialize_field(s, "projection/change", &d->grid, pressure->unknown);
    if (pressure->is_incremental && serializer_has(s, "projection/last_change"))
        serialize_field(s, "projection/last_change", &d->grid, pressure->last);
    else if (pressure->is_incremental) /* the first release had only the one */
        domain_copy(d, pressure->last, pressure->unknown);
    serialize_flag(s, "projection/balances", &pressure->enforces_compatibility);
    if (serializer_has_restored(s))
        laplacian_wrap(d->e, &pressure->multigrid.levels[0].A, pressure->p);
}

/* One solve of the Poisson equation A p = b. */
typedef struct {
    const Domain *d;
    const Obstacles *o;
    Pressure *pressure;
    PressureArgs args;
} Poisson;

/* The 2-norms of the right-hand side, the residual, the velocity and the pressure. */
typedef struct {
    double b, r, u, p;
} PressureNorms;

/* Sets CG's residual from the present p. */
static PressureNorms compute_residual(const Poisson *poisson) {
    const Domain *d = poisson->d;
    PressureArgs args = poisson->args;
    PressureSquares squares;
    laplacian_wrap(d->e, &args.A, args.p);
    do {
        if (args.source.address)
            DOMAIN_REDUCE(d, d->result, pressure_residual_with_source, grid_cells(&d->grid), &args);
        else
            DOMAIN_REDUCE(d, d->result, pressure_residual, grid_cells(&d->grid), &args);
        scalar_download(d->e, &squares, d->result, sizeof squares);
    } while (scaling_adjust(&args.scale, squares.peak));
    return (PressureNorms){scaling_root(squares.b, args.scale), scaling_root(squares.r, args.scale),
                           scaling_root(squares.u, args.scale),
                           scaling_root(squares.p, args.scale)};
}

static PressureNorms start_from_zero(const Poisson *poisson) {
    domain_clear(poisson->d, poisson->args.p);
    return compute_residual(poisson);
}

/* The residual that the rounding of u, p and b leaves, however well the equation is solved. */
static double rounding_level(const Domain *d, PressureNorms norms, double courant) {
    const double u = (double)REAL_EPSILON * norms.u + domain_underflow_level(d),
                 p = (double)REAL_EPSILON * norms.p + domain_underflow_level(d);
    return u / courant + 2 * (p + (double)REAL_EPSILON * norms.b);
}

/* One run of CG, from the residual that it holds. Returns whether it stopped at MAX_REDUCTION,
 * still above the target. */
static bool run_cg(const Poisson *poisson, PressureNorms norms, int max_iterations,
                   Projection *projection) {
    const Domain *d = poisson->d;
    const Pressure *pressure = poisson->pressure;
    const double courant = (double)poisson->args.courant;
    const double target =
        fmax(d->scene->solver.tolerance * norms.b, rounding_level(d, norms, courant));
    Compatibility made = {.remaining = norms.r};
    if (pressure->enforces_compatibility)
        made = enforce_compatibility(d, poisson->o, poisson->args.r, courant, target);
    const Multigrid *mg = &pressure->multigrid;
    /* Where b is mostly hydrostatic, the last pressure meets the target by itself. Its error would
     * then grow up to that target, and layers at rest would creep. So it must still gain a digit.
     */
    const double progress = pressure->is_incremental || projection->iterations > 0
                                ? target
                                : fmax(norms.r / 10, rounding_level(d, norms, courant));
    const SolveGoal goal = {fmax(fmin(target, progress), MAX_REDUCTION * made.remaining),
                            .max_iterations = max_iterations};
    if (poisson->o->move && made.remaining > goal.target) /* which leaves that norm as a bound */
        multigrid_smooth_cut(d->e, mg, poisson->args.p, poisson->args.r, pressure->cg.z);
    const SolveResult cg =
        cg_iterate(d->e, &pressure->cg, multigrid_laplacian(mg), multigrid_preconditioner(mg),
                   poisson->args.p, made.remaining, goal);
    *projection = (Projection){projection->iterations + cg.iterations, norms.b * courant,
                               .converged = cg.outcome == SOLVE_CONVERGED};
    if (cg.outcome == SOLVE_NOT_FINITE)
        projection->divergence_before = (double)NAN;
    else if (made.removed > target)
        projection->imbalance = made.worst;
    return projection->converged && cg.residual > target;
}

/* A restart begins from the true residual, and knows the rounding level of the solution. */
static Projection run_cg_with_restart(const Poisson *poisson, PressureNorms norms,
                                      int max_iterations) {
    Projection projection = {0};
    if (run_cg(poisson, norms, max_iterations, &projection))
        run_cg(poisson, compute_residual(poisson), max_iterations, &projection);
    return projection;
}

/* An inflow, a source or a moving wall can make a sealed region's equation incompatible for good,
 * and rounding can now and then. Finding the regions is slow work for the host, so it is done only
 * once a solve has failed. */
static Projection solve(const Poisson *poisson, PressureNorms norms) {
    Pressure *pressure = poisson->pressure;
    /* The last pressure has the long waves right, so it is kept even at a somewhat larger residual.
     */
    if (norms.r > 4 * norms.b)
        norms = start_from_zero(poisson);
    const bool may_be_incompatible =
        !pressure->enforces_compatibility && (poisson->o->move || poisson->args.source.address ||
                                              scene_has_side(poisson->d->scene, SIDE_INFLOW));
    Projection projection = run_cg_with_restart(
        poisson, norms, may_be_incompatible ? ITERATIONS_BEFORE_COMPATIBILITY : MAX_ITERATIONS);
    if (!projection.converged && !pressure->enforces_compatibility && isfinite(norms.b)) {
        pressure->enforces_compatibility = true;
        const int wasted = projection.iterations;
        projection = run_cg_with_restart(poisson, start_from_zero(poisson), MAX_ITERATIONS);
        projection.iterations += wasted;
        pressure->enforces_compatibility = may_be_incompatible;
    }
    return projection;
}

static PressureArgs pressure_args(const Domain *d, const Pressure *pressure, View p, double dt) {
    return (PressureArgs){.A = pressure->multigrid.levels[0].A,
                          .aperture = pressure->aperture,
                          .wall = pressure->wall_velocity,
                          .p = p,
                          .courant = (Real)(dt / d->h),
                          .scale = 1,
                          .mean = d->result,
                          .total = pressure->p,
                          .is_increment = (Real)pressure->is_incremental,
                          .alpha = (Real)diffusion_number(d, d->scene->fluid.viscosity, dt)};
}

/* u −= dt ∇p. It leaves the mean of the new pressure in args.mean. */
static void subtract_gradient(const Domain *d, PressureArgs args, VectorField *u) {
    args.u = velocity_write(u);
    laplacian_wrap(d->e, &args.A, args.p);
    DOMAIN_REDUCE(d, args.mean, pressure_subtract_gradient, grid_cells(&d->grid), &args);
    FOR_AXES (axis, &d->grid)
        if (d->sides[axis][1] == SIDE_OPEN) {
            args.axis = axis;
            DOMAIN_LAUNCH(d, pressure_subtract_gradient_open, domain_side_cells(d, axis, 1), &args);
        }
}

/* Adds the increment to the pressure, and sets the next initial guess. If the last guess was good,
 * the increments are smooth in time, and a straight line through two of them saves an iteration. */
static void accumulate(const Domain *d, Pressure *pressure, PressureArgs args,
                       PressureNorms start) {
    args.guess = pressure->last;
    args.lead = start.r < start.b / 4 ? 1 : 0;
    laplacian_wrap(d->e, &args.A, args.p);
    DOMAIN_LAUNCH(d, pressure_accumulate, grid_cells(&d->grid), &args);
    pressure->last = args.p;
    pressure->unknown = args.guess;
}

Projection project(const Domain *d, const Obstacles *o, Pressure *pressure, VectorField *u,
                   View source, double dt) {
    View vectors[CG_VECTORS];
    vectors[0] = pressure->cg.r = scratch_acquire(d->scratch, "pressure residual");
    vectors[1] = pressure->cg.p = scratch_acquire(d->scratch, "search direction");
    vectors[2] = pressure->cg.z = scratch_acquire(d->scratch, "preconditioned residual");
    const View work = scratch_acquire(d->scratch, "V-cycle");
    multigrid_adopt(d->e, &pressure->multigrid, work, vectors);
    PressureArgs args = pressure_args(d, pressure, pressure->unknown, dt);
    args.u = velocity_read(d, u, GHOSTS_FOR_DIVERGENCE);
    args.r = pressure->cg.r;
    args.source = source;
    const Poisson poisson = {d, o, pressure, args};
    const PressureNorms start = compute_residual(&poisson);
    const Projection projection = solve(&poisson, start);
    for (int n = 0; n < CG_VECTORS; n++)
        scratch_release(d->scratch, vectors[n]);
    scratch_release(d->scratch, work);

    subtract_gradient(d, args, u);
    if (!grid_is_distributed(&d->grid))
        engine_chain(d->e);
    /* A sealed box fixes p only up to a constant, which would drift and cost p its digits. */
    if (!domain_has_side(d, SIDE_OPEN))
        DOMAIN_LAUNCH(d, pressure_remove_mean, grid_cells(&d->grid), &args);
    if (pressure->is_incremental)
        accumulate(d, pressure, args, start);
    laplacian_wrap(d->e, &args.A, pressure->p);
    engine_unchain(d->e);
    return projection;
}
