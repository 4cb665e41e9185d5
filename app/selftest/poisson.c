/* Checks of multigrid-preconditioned conjugate gradients against the Laplacian's eigenfunctions. */
#include "app/selftest/host_field.h"
#include "solvers/linear/cg.h"
#include "solvers/multigrid/multigrid.h"

/* The lowest mode: half a cosine wave between Neumann (closed) boundaries, and half a sine wave
 * between Dirichlet (open) ones. */
static double mode(const Grid *g, Point at, bool open) {
    double product = 1;
    FOR_AXES (axis, g)
        product *= (open ? sin : cos)(M_PI * (point_along(at, axis) + 0.5) / g->n[axis]);
    return product;
}

static double eigenvalue(const Grid *g) {
    double sum = 0;
    FOR_AXES (axis, g)
        sum += 2 - 2 * cos(M_PI / g->n[axis]);
    return sum;
}

static View solve_for_mode(Trial *t, const Grid *g, bool open) {
    const Real w = open ? 2 : 0;
    const Laplacian A = {.grid = *g, .side = {{w, w}, {w, w}, {w, w}}};
    View v[CG_VECTORS + 1];
    for (int n = 0; n <= CG_VECTORS; n++)
        v[n] = field_zeros(t->e, &t->pool, g);
    Multigrid mg;
    multigrid_init(t->e, &t->pool, &mg, &A);
    const Cg cg = cg_create(t->e, &t->pool, *g, v + 1);
    if (!engine_ok(t->e))
        return v[0];
    Real *b = trial_get_field(t, g, cg.r);
    double norm = 0;
    FOR_POINTS (at, grid_cells(g)) {
        b[grid_index(g, at)] = (Real)(eigenvalue(g) * mode(g, at, open));
        norm = hypot(norm, (double)b[grid_index(g, at)]);
    }
    trial_put_field(t, g, cg.r, b);
    const SolveResult result =
        cg_iterate(t->e, &cg, multigrid_laplacian(&mg), multigrid_preconditioner(&mg), v[0], norm,
                   (SolveGoal){10 * (double)REAL_EPSILON * norm, .max_iterations = 30});
    trial_compare(t, result.outcome, SOLVE_CONVERGED, 1);
    return v[0];
}

/* Differences are compared, because closed sides leave a constant free. */
static void check_mode(Trial *t, const int64_t cells[3], int dimensions, bool open) {
    const Grid g = field_grid(cells, dimensions);
    const View solution = solve_for_mode(t, &g, open);
    if (!engine_ok(t->e))
        return;
    const Real *x = trial_get_field(t, &g, solution);
    const double shift = open ? 0 : (double)x[0] - mode(&g, point_of(0, 0, 0), open);
    FOR_POINTS (at, grid_cells(&g))
        trial_compare(t, x[grid_index(&g, at)], mode(&g, at, open) + shift, 1);
}

static void check_closed_3d(Trial *t) {
    check_mode(t, (int64_t[]){17, 31, 13}, 3, false);
}

static void check_open_2d(Trial *t) {
    check_mode(t, (int64_t[]){67, 40, 1}, 2, true);
}

const Check poisson_checks[] = {{"multigrid CG: closed 17x31x13", check_closed_3d, 100},
                                {"multigrid CG: open 67x40", check_open_2d, 100},
                                {0}};
