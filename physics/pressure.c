#include "physics/pressure.h"

#include "physics/ghosts.h"
#include "physics/pressure_kernels.h"

/* A V-cycle gains about a digit, so a solve that needs this many has stalled. */
enum { MAX_ITERATIONS = 200 };

static bool is_open(const Flow *f, int axis, int end) {
    return f->scene->domain.sides[axis][end].type == SIDE_OPEN;
}

static bool is_sealed(const Flow *f) {
    FOR_AXES (axis, &f->grid)
        if (is_open(f, axis, 0) || is_open(f, axis, 1))
            return false;
    return true;
}

void pressure_init(const Flow *f, Pool *pool, Pressure *pressure) {
    Laplacian A = {.grid = f->grid};
    FOR_AXES (axis, &f->grid)
        for (int end = 0; end < 2; end++)
            A.side[axis][end] = is_open(f, axis, end) ? 2 : 0; /* p = 0 half a cell away */
    View vectors[CG_VECTORS];
    for (int n = 0; n < CG_VECTORS; n++)
        vectors[n] = field_zeros(f->e, pool, &f->grid);
    pressure->p = field_zeros(f->e, pool, &f->grid);
    pressure->cg = cg_create(f->e, pool, f->grid, vectors);
    multigrid_init(f->e, pool, &pressure->multigrid, &A);
}

double pressure_storage(const WispGrid *grid) {
    return (1 + CG_VECTORS) * field_storage(grid->cells, grid->dimensions) +
           multigrid_storage(grid->cells, grid->dimensions, false);
}

static PressureNorms measure_residual(const Flow *f, const PressureArgs *args) {
    PressureNorms squares;
    REDUCE(f->e, f->result, pressure_residual, grid_cells(&f->grid), args);
    scalar_download(f->e, &squares, f->result, sizeof squares);
    return squares;
}

/* The residual that rounding u and p leaves, however well the equation is solved. */
static double rounding_level(PressureNorms squares, double courant) {
    return (double)REAL_EPSILON * (sqrt(squares.u) / courant + 2 * sqrt(squares.p));
}

static Projection solve(const Flow *f, const Pressure *pressure, const PressureArgs *args) {
    PressureNorms squares = measure_residual(f, args);
    if (squares.r > squares.b) { /* the last pressure is a worse guess than none */
        array_clear(f->e, field_array(&f->grid, pressure->p));
        squares = measure_residual(f, args);
    }
    const double tolerance = f->scene->solver.tolerance, before = sqrt(squares.b);
    const double target = fmax(tolerance * before, rounding_level(squares, (double)args->courant));
    const Multigrid *mg = &pressure->multigrid;
    const SolveResult cg =
        cg_iterate(f->e, &pressure->cg, multigrid_laplacian(mg), multigrid_preconditioner(mg),
                   pressure->p, sqrt(squares.r), (SolveGoal){target, MAX_ITERATIONS});
    const double left = cg.residual == 0 ? 0 : cg.residual / before;
    if (cg.outcome == SOLVE_CONVERGED)
        return (Projection){cg.iterations, fmin(left, tolerance), true};
    return (Projection){cg.iterations, cg.outcome == SOLVE_NOT_FINITE ? (double)NAN : left, false};
}

static void subtract_gradient(const Flow *f, PressureArgs args) {
    REDUCE(f->e, args.total, pressure_push, grid_cells(&f->grid), &args);
    FOR_AXES (axis, &f->grid)
        if (is_open(f, axis, 1)) {
            Box last = grid_cells(&f->grid);
            last.low[axis] = last.high[axis] - 1;
            args.axis = axis;
            LAUNCH(f->e, pressure_push_out, last, &args);
        }
    /* A sealed box fixes p only up to a constant, which would drift and cost p its digits. */
    if (is_sealed(f))
        LAUNCH(f->e, pressure_remove_mean, grid_cells(&f->grid), &args);
}

Projection flow_project(const Flow *f, const Pressure *pressure, double dt) {
    const PressureArgs args = {.A = pressure->multigrid.levels[0].A,
                               .u = f->u,
                               .p = pressure->p,
                               .r = pressure->cg.r,
                               .courant = (Real)(dt / f->h),
                               .total = f->result,
                               .cells = (Wide)box_points(grid_cells(&f->grid))};
    ghosts_close_walls(f);
    const Projection projection = solve(f, pressure, &args);
    subtract_gradient(f, args);
    ghosts_fill_velocity(f);
    return projection;
}
