#include "solvers/multigrid.h"

#include "engine/field.h"
#include "solvers/multigrid_kernels.h"

/* Returns false if only one cell is left. */
static bool halve(int64_t cells[3]) {
    const bool more = cells[0] > 1 || cells[1] > 1 || cells[2] > 1;
    for (int axis = 0; axis < 3; axis++)
        cells[axis] = (cells[axis] + 1) / 2;
    return more;
}

double multigrid_storage(const int64_t cells[3], int dimensions, bool stored) {
    int64_t n[3] = {cells[0], cells[1], cells[2]};
    double storage = (1 + stored) * field_storage(n, dimensions);
    while (halve(n))
        storage += (4 + dimensions) * field_storage(n, dimensions);
    return storage;
}

void laplacian_wrap(Engine *e, const Laplacian *A, View field) {
    FOR_AXES (axis, &A->grid)
        if (A->periodic[axis])
            field_wrap(e, &A->grid, field, axis);
}

static MultigridLevel level_create(Engine *e, Pool *pool, const Laplacian *A) {
    MultigridLevel level = {.A = *A, .work = field_zeros(e, pool, &A->grid)};
    FOR_AXES (axis, &A->grid)
        if (A->periodic[axis] && A->grid.n[axis] == 1) /* a cell that is its own neighbour */
            level.A.side[axis][0] = level.A.side[axis][1] = 0;
    if (A->stored)
        level.inverse_diagonal = field_zeros(e, pool, &A->grid);
    return level;
}

static MultigridLevel coarse_level_create(Engine *e, Pool *pool, Grid grid, const int periodic[3]) {
    Laplacian A = {.grid = grid, .stored = 1, .side = {{1, 1}, {1, 1}, {1, 1}}};
    FOR_AXES (axis, &grid) {
        A.weight[axis] = field_zeros(e, pool, &grid);
        A.periodic[axis] = periodic[axis];
    }
    MultigridLevel level = level_create(e, pool, &A);
    level.x = field_zeros(e, pool, &grid);
    level.b = field_zeros(e, pool, &grid);
    return level;
}

static RecordedWork coarse_cycle;

void multigrid_init(Engine *e, Pool *pool, Multigrid *mg, const Laplacian *A) {
    mg->levels[0] = level_create(e, pool, A);
    int64_t n[3] = {A->grid.n[0], A->grid.n[1], A->grid.n[2]};
    for (mg->count = 1; halve(n); mg->count++)
        mg->levels[mg->count] =
            coarse_level_create(e, pool, field_grid(n, grid_dimensions(&A->grid)), A->periodic);
    multigrid_update(e, mg);
    mg->coarse_cycle = pool_recording(e, pool, coarse_cycle, mg);
}

/* With uniform weights, one diagonal serves all cells: half of Gershgorin's bound on A. A side then
 * smooths exactly as a mirror image of the interior would. */
static Real uniform_inverse(const Laplacian *A) {
    Real diagonal = 0;
    FOR_AXES (axis, &A->grid)
        diagonal += A->grid.n[axis] > 1 ? 2 : (A->side[axis][0] + A->side[axis][1]) / 2;
    return diagonal > 0 ? 1 / diagonal : 0;
}

/* The two weights are the inverse Chebyshev nodes of [1/d, 2], where the eigenvalues of
 * D⁻¹A lie for the waves that the next level cannot hold; d counts the axes with a length. */
static LevelArgs level_args(const MultigridLevel *level, View to, View x, View b, int sweep) {
    const int *n = level->A.grid.n;
    const double low = 1.0 / int_max((n[0] > 1) + (n[1] > 1) + (n[2] > 1), 1);
    const double middle = (2 + low) / 2, offset = (2 - low) / 2 * M_SQRT1_2 * (sweep ? -1 : 1);
    return (LevelArgs){.A = level->A,
                       .inverse_diagonal = level->inverse_diagonal,
                       .uniform_inverse = uniform_inverse(&level->A),
                       .to = to,
                       .x = x,
                       .b = b,
                       .omega = (Real)(1 / (middle + offset)),
                       .omega_next = (Real)(1 / (middle - offset))};
}

static void coarsen(Engine *e, const Multigrid *mg, int fine) {
    const Laplacian *coarse = &mg->levels[fine + 1].A;
    FOR_AXES (axis, &coarse->grid) {
        const CoarsenArgs args = {.A = mg->levels[fine].A,
                                  .coarse = coarse->grid,
                                  .weight = coarse->weight[axis],
                                  .axis = axis,
                                  .width = (Real)ldexp(1, fine),
                                  .length = (Real)mg->levels[0].A.grid.n[axis]};
        Box faces = grid_cells(&coarse->grid);
        faces.high[axis]++;
        LAUNCH(e, multigrid_coarsen, faces, &args);
    }
}

void multigrid_update(Engine *e, const Multigrid *mg) {
    for (int l = 0; l < mg->count; l++) {
        const MultigridLevel *level = &mg->levels[l];
        const LevelArgs args = {.A = level->A, .inverse_diagonal = level->inverse_diagonal};
        if (level->A.stored) {
            LAUNCH(e, multigrid_invert_diagonal, grid_cells(&level->A.grid), &args);
            laplacian_wrap(e, &level->A, level->inverse_diagonal);
        }
        if (l + 1 < mg->count)
            coarsen(e, mg, l);
    }
}

static TransferArgs transfer_args(const MultigridLevel *fine, View x, View b) {
    const MultigridLevel *coarse = fine + 1;
    return (TransferArgs){fine->A, x, b, fine->work, coarse->A.grid, coarse->x, coarse->b};
}

/* Two sweeps from zero, and the residual handed to the next level. */
static void descend(Engine *e, const Multigrid *mg, int l, View x, View b) {
    const MultigridLevel *level = &mg->levels[l];
    const LevelArgs start = level_args(level, x, x, b, 0);
    laplacian_wrap(e, &level->A, b);
    LAUNCH(e, multigrid_start, grid_cells(&level->A.grid), &start);
    if (l + 1 == mg->count)
        return;
    const TransferArgs args = transfer_args(level, x, b);
    const int *n = level->A.grid.n, *m = args.coarse.n;
    laplacian_wrap(e, &level->A, x);
    LAUNCH(e, multigrid_sum_rows, box_of(n[0], m[1], m[2]), &args);
    LAUNCH(e, multigrid_sum_pairs, box_of(m[0], m[1], m[2]), &args);
}

/* The next level's correction, and the same two sweeps, which makes the cycle symmetric.
 * Leaves b·x in `bx`, if there is one. */
static void ascend(Engine *e, const Multigrid *mg, int l, View x, View b, const Scalar *bx) {
    const MultigridLevel *level = &mg->levels[l];
    const Box cells = grid_cells(&level->A.grid);
    if (l + 1 < mg->count) {
        const TransferArgs args = transfer_args(level, x, b);
        LAUNCH(e, multigrid_prolong, box_of(args.coarse.n[0], cells.high[1], cells.high[2]), &args);
    }
    const LevelArgs first = level_args(level, level->work, x, b, 0);
    const LevelArgs second = level_args(level, x, level->work, b, 1);
    laplacian_wrap(e, &level->A, x);
    LAUNCH(e, multigrid_relax, cells, &first);
    laplacian_wrap(e, &level->A, level->work);
    if (bx)
        REDUCE(e, *bx, multigrid_relax_dot, cells, &second);
    else
        LAUNCH(e, multigrid_relax, cells, &second);
}

static void coarse_cycle(Engine *e, const void *self) {
    const Multigrid *mg = self;
    for (int l = 1; l < mg->count; l++)
        descend(e, mg, l, mg->levels[l].x, mg->levels[l].b);
    for (int l = mg->count - 1; l >= 1; l--)
        ascend(e, mg, l, mg->levels[l].x, mg->levels[l].b, NULL);
}

static void v_cycle(Engine *e, const void *self, View x, View b, Scalar bx) {
    const Multigrid *mg = self;
    descend(e, mg, 0, x, b);
    recording_play(e, mg->coarse_cycle, mg);
    ascend(e, mg, 0, x, b, &bx);
}

static void apply_laplacian(Engine *e, const void *self, View y, View x, Scalar xy) {
    const Laplacian *A = &((const Multigrid *)self)->levels[0].A;
    const LevelArgs args = {.A = *A, .to = y, .x = x};
    laplacian_wrap(e, A, x);
    REDUCE(e, xy, multigrid_apply, grid_cells(&A->grid), &args);
}

Operator multigrid_laplacian(const Multigrid *mg) {
    return (Operator){.self = mg, .apply_dot = apply_laplacian};
}

Operator multigrid_preconditioner(const Multigrid *mg) {
    return (Operator){.self = mg, .apply_dot = v_cycle};
}
