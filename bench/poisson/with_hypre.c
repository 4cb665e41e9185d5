/* Solves the cube by hypre's conjugate gradients and PFMG, with a slab of it on each rank.
 * Usage: mpirun -n RANKS hypre N */
#include <HYPRE_struct_ls.h>
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"
#include "bench/poisson/cube.h"

/* Of PFMG. These are close, and which is fastest depends on the machine, so each is tried. Two
 * sweeps, no skipping of relaxations, and a matrix stored whole all gain nothing. */
typedef struct {
    const char *name;
    int relax_type, rap_type;
} Settings;

static const Settings candidates[] = {
    {"weighted Jacobi, Galerkin", 1, 0}, {"symmetric red-black", 2, 1}, {"red-black", 3, 1}};

typedef struct {
    int n;
    HYPRE_Int low[3], high[3]; /* the first and the last cell of this rank */
    int64_t first, count;      /* the same, as numbers of cells */
    HYPRE_StructGrid grid;
    HYPRE_StructStencil stencil;
    HYPRE_StructMatrix A;
    HYPRE_StructVector x, b;
} Slab;

static void create_grid(Slab *s, int n, int rank, int ranks) {
    const int first_plane = n * rank / ranks, last_plane = n * (rank + 1) / ranks - 1;
    *s = (Slab){.n = n, .low = {0, 0, first_plane}, .high = {n - 1, n - 1, last_plane}};
    s->first = (int64_t)n * n * s->low[2];
    s->count = (int64_t)n * n * (s->high[2] + 1) - s->first;
    HYPRE_StructGridCreate(MPI_COMM_WORLD, 3, &s->grid);
    HYPRE_StructGridSetExtents(s->grid, s->low, s->high);
    HYPRE_StructGridAssemble(s->grid);
}

/* Entry 0 of the stencil is the cell itself; then come its lower neighbours. The rest is their
 * mirror image. */
static double coefficient(int n, int64_t cell, int entry) {
    const int64_t along[3] = {cell % n, cell / n % n, cell / n / n};
    if (entry > 0)
        return along[entry - 1] == 0 ? 0 : -1;
    int sides = 0;
    for (int axis = 0; axis < 3; axis++)
        sides += (along[axis] == 0) + (along[axis] == n - 1);
    return 6 + sides * (CUBE_SIDE_WEIGHT - 1);
}

static void create_matrix(Slab *s, double *values) {
    const int entries = 4;
    HYPRE_StructStencilCreate(3, entries, &s->stencil);
    for (HYPRE_Int entry = 0; entry < entries; entry++) {
        HYPRE_Int offset[3] = {0, 0, 0};
        if (entry > 0)
            offset[entry - 1] = -1;
        HYPRE_StructStencilSetElement(s->stencil, entry, offset);
    }
    HYPRE_StructMatrixCreate(MPI_COMM_WORLD, s->grid, s->stencil, &s->A);
    HYPRE_StructMatrixSetSymmetric(s->A, 1);
    HYPRE_StructMatrixInitialize(s->A);
    for (HYPRE_Int entry = 0; entry < entries; entry++) {
        for (int64_t cell = 0; cell < s->count; cell++)
            values[cell] = coefficient(s->n, s->first + cell, entry);
        HYPRE_StructMatrixSetBoxValues(s->A, s->low, s->high, 1, &entry, values);
    }
    HYPRE_StructMatrixAssemble(s->A);
}

static HYPRE_StructVector create_vector(Slab *s, double *values) {
    HYPRE_StructVector v;
    HYPRE_StructVectorCreate(MPI_COMM_WORLD, s->grid, &v);
    HYPRE_StructVectorInitialize(v);
    HYPRE_StructVectorSetBoxValues(v, s->low, s->high, values);
    HYPRE_StructVectorAssemble(v);
    return v;
}

/* One cycle from zero. */
static HYPRE_StructSolver create_preconditioner(Settings settings) {
    HYPRE_StructSolver pfmg;
    HYPRE_StructPFMGCreate(MPI_COMM_WORLD, &pfmg);
    HYPRE_StructPFMGSetMaxIter(pfmg, 1);
    HYPRE_StructPFMGSetTol(pfmg, 0);
    HYPRE_StructPFMGSetZeroGuess(pfmg);
    HYPRE_StructPFMGSetRelaxType(pfmg, settings.relax_type);
    HYPRE_StructPFMGSetRAPType(pfmg, settings.rap_type);
    HYPRE_StructPFMGSetSkipRelax(pfmg, 1);
    HYPRE_StructPFMGSetNumPreRelax(pfmg, 1);
    HYPRE_StructPFMGSetNumPostRelax(pfmg, 1);
    return pfmg;
}

/* By the clock of rank 0, so that all agree on the fastest settings. */
static double time_when_all_are_here(void) {
    MPI_Barrier(MPI_COMM_WORLD);
    double now = MPI_Wtime();
    MPI_Bcast(&now, 1, MPI_DOUBLE, 0, MPI_COMM_WORLD);
    return now;
}

static CubeRun solve(const Slab *s, Settings settings) {
    double started = time_when_all_are_here();
    HYPRE_StructSolver pcg, pfmg = create_preconditioner(settings);
    HYPRE_StructPCGCreate(MPI_COMM_WORLD, &pcg);
    HYPRE_StructPCGSetTol(pcg, CUBE_TOLERANCE);
    HYPRE_StructPCGSetTwoNorm(pcg, 1);
    HYPRE_StructPCGSetMaxIter(pcg, CUBE_MAX_ITERATIONS);
    HYPRE_StructPCGSetPrecond(pcg, HYPRE_StructPFMGSolve, HYPRE_StructPFMGSetup, pfmg);
    HYPRE_StructPCGSetup(pcg, s->A, s->b, s->x);
    CubeRun run = {settings.name, time_when_all_are_here() - started, .solve_seconds = HUGE_VAL};
    for (int round = 0; round < CUBE_SOLVES; round++) {
        HYPRE_StructVectorSetConstantValues(s->x, 0);
        started = time_when_all_are_here();
        HYPRE_StructPCGSolve(pcg, s->A, s->b, s->x);
        run.solve_seconds = fmin(run.solve_seconds, time_when_all_are_here() - started);
    }
    HYPRE_Int iterations;
    HYPRE_StructPCGGetNumIterations(pcg, &iterations);
    run.iterations = (int)iterations;
    HYPRE_StructPCGDestroy(pcg);
    HYPRE_StructPFMGDestroy(pfmg);
    return run;
}

/* `x` is a whole cube of zeros. Each rank fills its own part, so a sum joins them. */
static bool run_cube(int n, int rank, int ranks, double *x) {
    Slab s;
    create_grid(&s, n, rank, ranks);
    double *own = x + s.first;
    s.x = create_vector(&s, own);
    create_matrix(&s, own);
    for (int64_t cell = 0; cell < s.count; cell++)
        own[cell] = cube_right_hand_side(s.first + cell);
    s.b = create_vector(&s, own);
    CubeRun best = {.solve_seconds = HUGE_VAL};
    for (int c = 0; c < COUNT_OF(candidates); c++) {
        const CubeRun run = solve(&s, candidates[c]);
        if (run.solve_seconds < best.solve_seconds) {
            best = run;
            HYPRE_StructVectorGetBoxValues(s.x, s.low, s.high, own);
        }
    }
    MPI_Allreduce(MPI_IN_PLACE, x, n * n * n, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    HYPRE_StructVectorDestroy(s.x);
    HYPRE_StructVectorDestroy(s.b);
    HYPRE_StructMatrixDestroy(s.A);
    HYPRE_StructStencilDestroy(s.stencil);
    HYPRE_StructGridDestroy(s.grid);
    return rank > 0 || cube_report(n, x, best);
}

int main(int argc, char **argv) {
    int rank, ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    const int n = argc == 2 ? cube_count(argv[1], 1024) : 0;
    double *x = n > 0 && n >= ranks ? calloc((size_t)n * n * n, sizeof *x) : NULL;
    if (!x) {
        fputs("usage: hypre N, with N at least the ranks, and N³ cells that fit\n", stderr);
        return MPI_Abort(MPI_COMM_WORLD, 2);
    }
    HYPRE_Init();
    const bool solved = run_cube(n, rank, ranks, x);
    free(x);
    HYPRE_Finalize();
    MPI_Finalize();
    return solved ? 0 : 1;
}
