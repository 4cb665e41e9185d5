/* Solves the cube by wisp's conjugate gradients and multigrid. Usage: wisp N THREADS
 * The program wisp_ranks is the same under mpirun. */
#include <stdio.h>

#include "base/clock.h"
#include "bench/poisson/cube.h"
#include "engine/halo.h"
#include "solvers/linear/cg.h"
#include "solvers/multigrid/multigrid.h"

typedef struct {
    Grid grid;
    View x, b;
    double norm; /* of b */
    Cg cg;
    Multigrid multigrid;
} Poisson;

static int64_t cube_number(const Grid *g, Point at) {
    return at.i + g->n[0] * (at.j + (int64_t)g->n[1] * at.k);
}

/* The two below copy between the cube's order and a field's storage, which has ghosts. */
static void put_right_hand_side(Engine *e, Poisson *p, Real *storage) {
    double squares = 0;
    FOR_POINTS (at, grid_block(&p->grid)) {
        const double b = cube_right_hand_side(cube_number(&p->grid, at));
        storage[field_first(&p->grid) + grid_index(&p->grid, at)] = b;
        squares += b * b;
    }
    array_upload(e, field_array(&p->grid, p->b), storage);
    ranks_sum(e, &squares, 1);
    p->norm = sqrt(squares);
}

/* `x` is a whole cube of zeros. Each rank fills its own part, so a sum joins them. */
static void get_solution(Engine *e, const Poisson *p, Real *storage, double *x) {
    array_download(e, storage, field_array(&p->grid, p->x));
    FOR_POINTS (at, grid_block(&p->grid))
        x[cube_number(&p->grid, at)] = storage[field_first(&p->grid) + grid_index(&p->grid, at)];
    ranks_sum(e, x, box_points(grid_cells(&p->grid)));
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
    return cg_iterate(e, &p->cg, multigrid_laplacian(&p->multigrid),
                      multigrid_preconditioner(&p->multigrid), p->x, p->norm,
                      (SolveGoal){CUBE_TOLERANCE * p->norm, .max_iterations = CUBE_MAX_ITERATIONS});
}

static bool run_cube(Engine *e, Pool *pool, int n) {
    Poisson p = {.grid = grid_distributed(e, field_grid((int64_t[]){n, n, n}, 3), FIELD_GHOSTS)};
    p.x = field_zeros(e, pool, &p.grid);
    p.b = field_zeros(e, pool, &p.grid);
    const int64_t bytes = field_array(&p.grid, p.x).count * (int64_t)sizeof(double);
    double *storage = pool_host(e, pool, bytes, NULL);
    double *x = pool_host(e, pool, box_points(grid_cells(&p.grid)) * (int64_t)sizeof *x, NULL);
    if (!engine_ok(e))
        return false;
    put_right_hand_side(e, &p, storage);
    double started = clock_seconds();
    set_up(e, pool, &p);
    CubeRun run = {"its usual cycle", clock_seconds() - started, .solve_seconds = HUGE_VAL};
    for (int round = 0; round < CUBE_SOLVES; round++) {
        array_clear(e, field_array(&p.grid, p.x));
        ranks_any(e, false); /* so that all start together */
        started = clock_seconds();
        run.iterations = solve(e, &p).iterations;
        run.solve_seconds = fmin(run.solve_seconds, clock_seconds() - started);
    }
    get_solution(e, &p, storage, x);
    return engine_ok(e) && (engine_rank(e) > 0 || cube_report(n, x, run));
}

int main(int argc, char **argv) {
    const int n = argc == 3 ? cube_count(argv[1], 1024) : 0;
    const int threads = n ? cube_count(argv[2], 256) : 0;
    if (!threads) {
        fputs("usage: wisp N THREADS\n", stderr);
        return WISP_BAD_INPUT;
    }
    WispError error = {0};
#ifdef ON_RANKS
    Communicator *ranks = wisp_mpi.open_world(&error);
#else
    Communicator *ranks = NULL;
#endif
    Engine *e = engine_create(0, threads, &error);
    bool solved = false;
    if (e) {
        Pool pool = {0};
        engine_join(e, ranks);
        solved = run_cube(e, &pool, n);
        ranks_agree(e, &error);
        pool_free(e, &pool);
        engine_leave(e);
    }
    if (error.status != WISP_OK)
        fprintf(stderr, "%s\n", error.message);
    engine_destroy(e);
    if (ranks)
        ranks->close(ranks);
    return solved ? WISP_OK : WISP_FAILED;
}
