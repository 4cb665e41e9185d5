/* Solves the cube by wisp's conjugate gradients and multigrid. Usage: wisp N THREADS */
#include <stdio.h>

#include "base/clock.h"
#include "bench/poisson/cube.h"
#include "engine/field.h"
#include "engine/vector.h"
#include "solvers/linear/cg.h"
#include "solvers/multigrid/multigrid.h"

typedef struct {
    Grid grid;
    View x, b;
    Scalar norm;
    Cg cg;
    Multigrid multigrid;
} Poisson;

/* The two below copy between the cube's order and a field's storage, which has ghosts. */
static void put_right_hand_side(Engine *e, const Poisson *p, Real *storage) {
    int64_t cell = 0;
    FOR_POINTS (at, grid_cells(&p->grid))
        storage[field_first(&p->grid) + grid_index(&p->grid, at)] = cube_right_hand_side(cell++);
    array_upload(e, field_array(&p->grid, p->b), storage);
}

static void get_solution(Engine *e, const Poisson *p, Real *storage, double *x) {
    array_download(e, storage, field_array(&p->grid, p->x));
    FOR_POINTS (at, grid_cells(&p->grid))
        *x++ = storage[field_first(&p->grid) + grid_index(&p->grid, at)];
}

static void set_up(Engine *e, Pool *pool, Poisson *p) {
    Laplacian A = {.grid = p->grid};
    FOR_AXES (axis, &p->grid)
        A.side[axis][0] = A.side[axis][1] = CUBE_SIDE_WEIGHT;
    View vectors[CG_VECTORS];
    for (int n = 0; n < CG_VECTORS; n++)
        vectors[n] = field_zeros(e, pool, &p->grid);
    p->cg = cg_create(e, pool, p->grid, vectors);
    multigrid_init(e, pool, &p->multigrid, &A);
}

/* From x = 0, where the residual is b. */
static SolveResult solve(Engine *e, Poisson *p) {
    array_copy(e, field_array(&p->grid, p->cg.r), field_array(&p->grid, p->b));
    array_norm(e, p->norm, field_array(&p->grid, p->b));
    const double norm = scalar_read(e, p->norm);
    return cg_iterate(e, &p->cg, multigrid_laplacian(&p->multigrid),
                      multigrid_preconditioner(&p->multigrid), p->x, norm,
                      (SolveGoal){CUBE_TOLERANCE * norm, CUBE_MAX_ITERATIONS});
}

static bool run_cube(Engine *e, Pool *pool, int n) {
    Poisson p = {.grid = field_grid((int64_t[]){n, n, n}, 3), .norm = pool_scalar(e, pool)};
    p.x = field_zeros(e, pool, &p.grid);
    p.b = field_zeros(e, pool, &p.grid);
    const int64_t bytes = field_array(&p.grid, p.x).count * (int64_t)sizeof(double);
    double *storage = pool_host(e, pool, bytes, NULL), *x = pool_host(e, pool, bytes, NULL);
    if (!engine_ok(e))
        return false;
    put_right_hand_side(e, &p, storage);
    double started = clock_seconds();
    set_up(e, pool, &p);
    CubeRun run = {"its usual cycle", clock_seconds() - started, .solve_seconds = HUGE_VAL};
    for (int round = 0; round < CUBE_SOLVES; round++) {
        array_clear(e, field_array(&p.grid, p.x));
        started = clock_seconds();
        run.iterations = solve(e, &p).iterations;
        run.solve_seconds = fmin(run.solve_seconds, clock_seconds() - started);
    }
    get_solution(e, &p, storage, x);
    return engine_ok(e) && cube_report(n, x, run);
}

int main(int argc, char **argv) {
    const int n = argc == 3 ? cube_count(argv[1], 1024) : 0;
    const int threads = n ? cube_count(argv[2], 256) : 0;
    if (!threads) {
        fputs("usage: wisp N THREADS\n", stderr);
        return WISP_BAD_INPUT;
    }
    WispError error = {0};
    Engine *e = engine_create(0, threads, &error);
    bool solved = false;
    if (e) {
        Pool pool = {0};
        solved = run_cube(e, &pool, n);
        error_pass(&error, engine_error(e));
        pool_free(e, &pool);
    }
    if (error.status != WISP_OK)
        fprintf(stderr, "%s\n", error.message);
    engine_destroy(e);
    return solved ? WISP_OK : WISP_FAILED;
}
