#include "solvers/multigrid/multigrid.h"

#include "engine/halo.h"
#include "engine/vector.h"
#include "solvers/multigrid/multigrid_kernels.h"

enum { PASSES_OF_A_LEVEL = 9 }; /* at most, in a V-cycle */
enum { LEAST_BLOCK = 512 };     /* the cells for each rank, on a level that is distributed */

/* Halves the cell counts, rounding up. Returns false if there was only one cell. */
static bool halve(int64_t cells[3]) {
    const bool more = cells[0] > 1 || cells[1] > 1 || cells[2] > 1;
    for (int axis = 0; axis < 3; axis++)
        cells[axis] = (cells[axis] + 1) / 2;
    return more;
}

/* Whether every count is even, so that all coarse cells have the same size. */
static bool is_even(const int64_t cells[3], int dimensions) {
    return cells[0] % 2 == 0 && cells[1] % 2 == 0 && (dimensions == 2 || cells[2] % 2 == 0);
}

double multigrid_storage(const int64_t cells[3], int dimensions, bool stored) {
    int64_t n[3] = {cells[0], cells[1], cells[2]};
    double storage = (1 + stored) * field_storage(n, dimensions) + 2 * (double)n[0];
    for (stored |= !is_even(n, dimensions); halve(n); stored |= !is_even(n, dimensions)) {
        storage += (3 + stored * (1 + dimensions)) * field_storage(n, dimensions);
        if ((double)n[0] * (double)n[1] * (double)n[2] <= STAGE_POINTS)
            storage += (double)sizeof(CyclePass[PASSES_OF_A_LEVEL]) / sizeof(Real);
    }
    return storage;
}

/* What the Laplacian reads. */
static const Halo NEIGHBORS = {.depth = 1, .skips_edges = true};

void laplacian_wrap(Engine *e, const Laplacian *A, View field) {
    field_wrap_axes(e, &A->grid, field, A->grid.periodic);
    halo_exchange(e, &A->grid, &field, 1, NEIGHBORS);
}

static MultigridLevel level_create(Engine *e, Pool *pool, const Laplacian *A, View work) {
    MultigridLevel level = {.A = *A, .work = work};
    FOR_AXES (axis, &A->grid)
        level.A.grid.periodic |= (A->periodic[axis] != 0) << axis;
    FOR_AXES (axis, &A->grid)
        if (A->periodic[axis] && A->grid.n[axis] == 1) /* a cell that is its own neighbour */
            level.A.side[axis][0] = level.A.side[axis][1] = 0;
    const int n = A->grid.n[0];
    const Array faces = pool_zeros(e, pool, n + 1);
    array_fill(e, faces, 1);
    for (int end = 0; end < 2; end++)
        array_fill(e, array_part(e, faces, (int64_t)end * n, 1), (double)level.A.side[0][end]);
    level.A.side_along_i = faces.view;
    if (A->stored)
        level.inverse_diagonal = field_zeros(e, pool, &A->grid);
    return level;
}

static bool halves_evenly(const Grid *g) {
    return is_even((int64_t[]){g->n[0], g->n[1], g->n[2]}, grid_dimensions(g));
}

/* Whether the blocks of the two grids end at the same places. If not, they differ by a fine cell.
 */
static bool blocks_nest(const Grid *fine, const Grid *coarse) {
    bool nest = true;
    FOR_AXES (axis, fine)
        for (int parts = fine->parts[axis], part = 1; part < parts; part++)
            nest &= partition_cut(fine->n[axis], parts, part) ==
                    2 * partition_cut(coarse->n[axis], parts, part);
    return nest;
}

/* A small level takes less time to solve on every rank than its exchanges would take. */
static bool is_worth_splitting(const Grid *g) {
    const int64_t points = box_points(grid_cells(g));
    bool is_worth = points > STAGE_POINTS &&
                    points > LEAST_BLOCK * (int64_t)g->parts[0] * g->parts[1] * g->parts[2];
    FOR_AXES (axis, g)
        is_worth &= !grid_is_split(g, axis) || g->n[axis] >= 2 * g->parts[axis];
    return is_worth;
}

static MultigridLevel coarse_level_create(Engine *e, Pool *pool, const MultigridLevel *fine,
                                          Grid whole) {
    const Grid *finer = &fine->A.grid;
    whole.periodic = finer->periodic;
    const Grid shares = grid_is_distributed(finer) ? grid_partitioned(whole, grid_partition(finer),
                                                                      engine_rank(e), FIELD_GHOSTS)
                                                   : whole;
    const Grid grid = is_worth_splitting(&shares) ? shares : whole;
    const bool has_partial_cells = fine->has_partial_cells || !halves_evenly(&fine->A.grid);
    Laplacian A = fine->A;
    A.grid = grid;
    A.stored |= has_partial_cells;
    FOR_AXES (axis, &grid)
        if (A.stored)
            A.weight[axis] = field_zeros(e, pool, &grid);
    MultigridLevel level = level_create(e, pool, &A, field_zeros(e, pool, &grid));
    level.has_partial_cells = has_partial_cells;
    level.shares = shares;
    level.nests = blocks_nest(finer, &shares);
    level.x = field_zeros(e, pool, &grid);
    level.b = field_zeros(e, pool, &grid);
    return level;
}

static void list_small_passes(Engine *e, Pool *pool, Multigrid *mg);

void multigrid_init_without_scratch(Engine *e, Pool *pool, Multigrid *mg, const Laplacian *A) {
    mg->levels[0] = level_create(e, pool, A, (View){0});
    int64_t n[3] = {A->grid.n[0], A->grid.n[1], A->grid.n[2]};
    for (mg->count = 1; halve(n); mg->count++)
        mg->levels[mg->count] = coarse_level_create(e, pool, &mg->levels[mg->count - 1],
                                                    field_grid(n, grid_dimensions(&A->grid)));
    for (int l = 0; l < mg->count; l++) /* so that all of each is derived */
        mg->levels[l].A.cut = box_of(0, 0, 0);
    multigrid_update(e, mg, A->cut);
    list_small_passes(e, pool, mg);
}

void multigrid_init(Engine *e, Pool *pool, Multigrid *mg, const Laplacian *A) {
    multigrid_init_without_scratch(e, pool, mg, A);
    mg->levels[0].work = field_zeros(e, pool, &A->grid);
}

void multigrid_adopt(Engine *e, Multigrid *mg, View work, const View vectors[3]) {
    const Laplacian *A = &mg->levels[0].A;
    const ClearArgs args = {A->grid, {work, vectors[0], vectors[1], vectors[2]}};
    mg->levels[0].work = work;
    FOR_AXES (axis, &A->grid)
        for (int end = 0; end < 2; end++) {
            Box beyond = grid_cells(&A->grid);
            beyond.low[axis] = end ? beyond.high[axis] : -1;
            beyond.high[axis] = beyond.low[axis] + 1;
            if (!A->periodic[axis] && A->side[axis][end] != 0)
                GRID_LAUNCH(e, &A->grid, multigrid_clear, beyond, &args);
        }
}

static Box parents_of(Box box) {
    const bool is_empty = box_points(box) == 0;
    for (int axis = 0; axis < 3; axis++) {
        box.low[axis] = is_empty ? 0 : box.low[axis] / 2;
        box.high[axis] = is_empty ? 0 : (box.high[axis] + 1) / 2;
    }
    return box;
}

/* On a periodic axis, a box that reaches a side spans the axis. */
static Box cells_around(const Laplacian *A, Box box, int layers) {
    FOR_AXES (axis, &A->grid) {
        const int n = A->grid.n[axis], low = box.low[axis] - layers, high = box.high[axis] + layers;
        const bool wraps = A->periodic[axis] && (low <= 0 || high >= n);
        box.low[axis] = wraps ? 0 : int_max(low, 0);
        box.high[axis] = wraps ? n : int_min(high, n);
    }
    return box;
}

/* The coarse level's cut box: the parents of the fine level's cut cells, and their neighbours. */
static Box coarse_cut(const Laplacian *fine, const Grid *coarse) {
    Box cut = parents_of(fine->cut);
    if (box_points(cut) == 0 || !halves_evenly(&fine->grid))
        return box_of(0, 0, 0);
    FOR_AXES (axis, coarse) {
        const int n = coarse->n[axis];
        const bool wraps = fine->periodic[axis] && (cut.low[axis] == 0 || cut.high[axis] >= n);
        cut.low[axis] = wraps ? 0 : int_max(cut.low[axis] - 1, 0);
        cut.high[axis] = wraps ? n : cut.high[axis] + 1;
    }
    return cut;
}

static Real uniform_inverse(Laplacian A) {
    A.stored = 0;
    const Real diagonal = laplacian_diagonal(&A, point_of(0, 0, 0));
    return diagonal > 0 ? 1 / diagonal : 0;
}

/* Four faces merge into one, or two in 2D, and the cells are twice as far apart. */
static Real coarse_gain(const Grid *g) {
    return g->is_2d ? 1 : (Real)0.5;
}

/* The smoother is two Jacobi sweeps whose weights are the inverse Chebyshev nodes of [4/(3d), 2],
 * where d is the number of axes longer than one cell. The high-frequency modes have eigenvalues of
 * D⁻¹A from 1/d up. The coarse level removes much of the lowest of these, so starting the interval
 * a little higher takes fewer iterations. */
static LevelArgs level_args(const MultigridLevel *level, View to, View x, View b, int sweep) {
    const int *n = level->A.grid.n;
    const double low = 4.0 / 3 / int_max((n[0] > 1) + (n[1] > 1) + (n[2] > 1), 1);
    const double middle = (2 + low) / 2, offset = (2 - low) / 2 * M_SQRT1_2 * (sweep ? -1 : 1);
    return (LevelArgs){.A = level->A,
                       .inverse_diagonal = level->inverse_diagonal,
                       .uniform_inverse = uniform_inverse(level->A),
                       .to = to,
                       .x = x,
                       .b = b,
                       .omega = (Real)(1 / (middle + offset)),
                       .omega_next = (Real)(1 / (middle - offset))};
}

/* On the first level that is not distributed, each rank has computed only its share of a field. */
static void gather(Engine *e, const MultigridLevel *level, View field, Box box) {
    if (!grid_is_distributed(&level->A.grid))
        halo_gather_all(e, &level->shares, &level->A.grid, field, box);
}

static void coarsen(Engine *e, const Multigrid *mg, int fine, Box cells) {
    const Laplacian *coarse = &mg->levels[fine + 1].A;
    FOR_AXES (axis, &coarse->grid) {
        const CoarsenArgs args = {.A = mg->levels[fine].A,
                                  .coarse = coarse->grid,
                                  .weight = coarse->weight[axis],
                                  .axis = axis,
                                  .width = (Real)ldexp(1, fine),
                                  .length = (Real)mg->levels[0].A.grid.n[axis],
                                  .gain = coarse_gain(&coarse->grid)};
        Box faces = cells;
        faces.high[axis]++;
        LAUNCH(e, multigrid_coarsen, grid_own(&mg->levels[fine + 1].shares, faces), &args);
        gather(e, &mg->levels[fine + 1], args.weight, faces);
    }
}

void multigrid_update(Engine *e, Multigrid *mg, Box cut) {
    for (int l = 0; l < mg->count; l++) {
        MultigridLevel *level = &mg->levels[l];
        const Grid *g = &level->A.grid;
        const Box before = level->A.cut;
        level->A.cut = l == 0 ? cut : coarse_cut(&level[-1].A, g);
        if (!level->A.stored)
            continue;
        Box changed = grid_cells(g);
        if (box_points(before) > 0 && box_points(level->A.cut) > 0)
            changed = box_intersection(box_union(before, level->A.cut), changed);
        if (l > 0)
            coarsen(e, mg, l - 1, changed);
        const LevelArgs args = {.A = level->A,
                                .inverse_diagonal = level->inverse_diagonal,
                                .has_partial_cells = level->has_partial_cells};
        halo_exchange(e, g, level->A.weight, grid_dimensions(g), (Halo){.depth = 2});
        GRID_LAUNCH(e, g, multigrid_invert_diagonal, changed, &args);
        laplacian_wrap(e, &level->A, level->inverse_diagonal);
    }
}

static TransferArgs transfer_args(const MultigridLevel *fine, View x, View b) {
    const MultigridLevel *coarse = fine + 1;
    Box cut = parents_of(fine->A.cut);
    cut.low[0] *= 2;
    cut.high[0] *= 2;
    return (TransferArgs){fine->A,
                          x,
                          b,
                          fine->work,
                          coarse->A.grid,
                          coarse->x,
                          coarse->b,
                          cut,
                          coarse_gain(&fine->A.grid)};
}

/* Between blocks a chain needs each sweep's rim to go first. That is slow across rows, it leaves
 * periodic ghost cells for later, and with latency it is better to overlap the exchange. */
static bool can_chain(const Engine *e, const Laplacian *A) {
    return !grid_is_distributed(&A->grid) ||
           !(A->grid.periodic || grid_is_split(&A->grid, 0) || engine_has_latency(e));
}

/* Where the passes of a V-cycle go: to the engine, or into a table if there is one. */
typedef struct {
    Engine *e;
    const Multigrid *mg;
    CyclePass *table;
    int count;
} Cycle;

static void restrict_residual(Engine *e, Box coarse, const TransferArgs *args) {
    if (engine_has_latency(e)) {
        LAUNCH(e, multigrid_restrict, coarse, args);
        return;
    }
    Box rows = coarse;
    rows.low[0] *= 2;
    rows.high[0] = int_min(2 * rows.high[0], args->A.grid.n[0]);
    LAUNCH(e, multigrid_restrict_jk, rows, args);
    LAUNCH(e, multigrid_restrict_i, coarse, args);
}

static void run_pass(Cycle *c, const CyclePass *p) {
    if (box_points(p->box) == 0)
        return;
    if (c->table)
        c->table[c->count++] = *p;
    else if (p->kind == PASS_WRAP)
        field_wrap_axes(c->e, &p->args.wrap.grid, p->args.wrap.field, p->args.wrap.periodic);
    else if (p->kind == PASS_PRESMOOTH)
        GRID_LAUNCH(c->e, &p->args.level.A.grid, multigrid_presmooth, p->box, &p->args.level);
    else if (p->kind == PASS_RESTRICT)
        restrict_residual(c->e, p->box, &p->args.transfer);
    else if (p->kind == PASS_PROLONG)
        LAUNCH(c->e, multigrid_prolong, p->box, &p->args.transfer);
    else
        GRID_LAUNCH(c->e, &p->args.level.A.grid, multigrid_relax, p->box, &p->args.level);
}

static void wrap(Cycle *c, const Laplacian *A, View field) {
    if (A->grid.periodic)
        run_pass(c, &(CyclePass){PASS_WRAP, wrap_box(&A->grid),
                                 .args.wrap = {A->grid, field, A->grid.periodic}});
}

/* A field's ghosts take both of these: the first after its rim is written, and the second after the
 * rest. */
static void fill_before_chain(Cycle *c, const Laplacian *A, View field, Halo halo) {
    if (!can_chain(c->e, A))
        wrap(c, A, field);
    halo_exchange(c->e, &A->grid, &field, 1, halo);
}

static void fill_in_chain(Cycle *c, const Laplacian *A, View field) {
    if (can_chain(c->e, A))
        wrap(c, A, field);
}

/* Runs the part of a pass that is within `layers` of another block, or all of it if the level
 * cannot chain its passes. Returns the pass on the rest, which is left for the chain. */
static CyclePass run_rim(Cycle *c, const Laplacian *A, CyclePass pass, int layers) {
    Box rest = pass.box, core = grid_core(&A->grid, rest, layers);
    if (can_chain(c->e, A) && box_points(core) > 0) {
        while (box_peel(&rest, core, &pass.box))
            run_pass(c, &pass);
    } else {
        run_pass(c, &pass);
        core = box_of(0, 0, 0);
    }
    pass.box = core;
    return pass;
}

static void begin_chain(Cycle *c, const CyclePass *first) {
    if (box_points(first->box) > 0)
        engine_chain(c->e);
}

/* The downward leg on one level: two smoothing sweeps from x = 0, and restriction of the
 * residual. Where blocks do not nest, some children of a rank's coarse cells are in its halo. */
static void smooth_and_restrict(Cycle *c, int l, View x, View b) {
    const MultigridLevel *level = &c->mg->levels[l], *coarse = level + 1;
    const Laplacian *A = &level->A;
    const bool is_last = l + 1 == c->mg->count, nests = is_last || coarse->nests;
    const Halo read = nests ? NEIGHBORS : (Halo){.depth = 2};
    CyclePass smooth = {PASS_PRESMOOTH, grid_block(&A->grid),
                        .args.level = level_args(level, x, x, b, 0)};
    fill_before_chain(c, A, b, nests ? NEIGHBORS : (Halo){.depth = 1});
    if (is_last) {
        fill_in_chain(c, A, b);
        run_pass(c, &smooth);
        return;
    }
    const Box cells = grid_cells(&coarse->A.grid);
    smooth = run_rim(c, A, smooth, read.depth);
    fill_before_chain(c, A, x, read);
    begin_chain(c, &smooth);
    fill_in_chain(c, A, b);
    run_pass(c, &smooth);
    fill_in_chain(c, A, x);
    run_pass(c, &(CyclePass){PASS_RESTRICT, grid_own(&coarse->shares, cells),
                             .args.transfer = transfer_args(level, x, b)});
    engine_unchain(c->e);
    gather(c->e, coarse, coarse->b, cells);
}

/* It is empty on the last level. */
static CyclePass prolongation(Cycle *c, int l, View x, View b) {
    const MultigridLevel *level = &c->mg->levels[l], *coarse = level + 1;
    if (l + 1 == c->mg->count)
        return (CyclePass){.kind = PASS_PROLONG};
    Box pairs = grid_block(&level->A.grid);
    pairs.low[0] /= 2;
    pairs.high[0] = (pairs.high[0] + 1) / 2;
    if (!coarse->nests)
        halo_exchange(c->e, &coarse->A.grid, &coarse->x, 1, (Halo){.depth = 1});
    return (CyclePass){PASS_PROLONG, pairs, .args.transfer = transfer_args(level, x, b)};
}

/* The upward leg on one level: adds the coarse correction, and repeats the same two sweeps, which
 * makes the cycle symmetric. Stores b·x in `bx` unless that is NULL. */
static void prolong_and_smooth(Cycle *c, int l, View x, View b, const Scalar *bx) {
    const MultigridLevel *level = &c->mg->levels[l];
    const Laplacian *A = &level->A;
    const Box cells = grid_block(&A->grid);
    const CyclePass correct = run_rim(c, A, prolongation(c, l, x, b), 2);
    fill_before_chain(c, A, x, NEIGHBORS);
    const CyclePass first = run_rim(
        c, A, (CyclePass){PASS_RELAX, cells, .args.level = level_args(level, level->work, x, b, 0)},
        1);
    fill_before_chain(c, A, level->work, NEIGHBORS);
    begin_chain(c, &correct);
    run_pass(c, &correct);
    fill_in_chain(c, A, x);
    run_pass(c, &first);
    fill_in_chain(c, A, level->work);
    const LevelArgs second = level_args(level, x, level->work, b, 1);
    if (bx)
        GRID_REDUCE(c->e, &A->grid, *bx, multigrid_relax_dot, cells, &second);
    else
        run_pass(c, &(CyclePass){PASS_RELAX, cells, .args.level = second});
    engine_unchain(c->e);
}

/* The part of the V-cycle on a coarse level and all below it. */
static void coarse_cycle(Cycle *c, int l) {
    const Multigrid *mg = c->mg;
    if (l == mg->count)
        return;
    if (l == mg->first_small && !c->table && engine_has_latency(c->e)) {
        LAUNCH_STAGES(c->e, multigrid_small_levels,
                      box_of(mg->small_points, 1, (int)mg->small_passes.count),
                      &(SmallLevelsArgs){mg->small_passes.view});
        return;
    }
    smooth_and_restrict(c, l, mg->levels[l].x, mg->levels[l].b);
    coarse_cycle(c, l + 1);
    prolong_and_smooth(c, l, mg->levels[l].x, mg->levels[l].b, NULL);
}

static void list_small_passes(Engine *e, Pool *pool, Multigrid *mg) {
    mg->first_small = mg->count;
    while (mg->first_small > 1 &&
           box_points(grid_cells(&mg->levels[mg->first_small - 1].A.grid)) <= STAGE_POINTS)
        mg->first_small--;
    const int64_t most = PASSES_OF_A_LEVEL * (int64_t)(mg->count - mg->first_small);
    Pool scratch = {0};
    Cycle c = {e, mg, .table = pool_host(e, &scratch, most * (int64_t)sizeof *c.table, NULL)};
    if (c.table)
        coarse_cycle(&c, mg->first_small);
    mg->small_passes =
        array_part(e, pool_upload(e, pool, c.table, most, sizeof *c.table), 0, c.count);
    mg->small_points = 0;
    for (int n = 0; n < c.count; n++)
        mg->small_points = int_max(mg->small_points, (int)box_points(c.table[n].box));
    pool_free(e, &scratch);
}

static void v_cycle(Engine *e, const void *self, View x, View b, Scalar bx) {
    Cycle c = {e, .mg = self};
    smooth_and_restrict(&c, 0, x, b);
    coarse_cycle(&c, 1);
    prolong_and_smooth(&c, 0, x, b, &bx);
}

/* The weight of one of `count` Jacobi sweeps, a power of two: an inverse Chebyshev node of
 * [4/count², 2]. In this order the residual stays small on the way, and so does the rounding.
 * Lebedev and Finogenov, USSR Comput. Math. Math. Phys. 11 (1971). */
static Real chebyshev_weight(int sweep, int count) {
    int odd = 1;
    for (int nodes = 2; nodes <= count; nodes *= 2)
        odd = sweep & count / nodes ? 2 * nodes - odd : odd;
    const double low = 4.0 / (count * count);
    return (Real)(2 / (2 + low + (2 - low) * cos(M_PI * odd / (2 * count))));
}

/* As laplacian_wrap, for a field that is read only in that box. */
static void wrap_within(Engine *e, const Laplacian *A, View field, Box read) {
    int spanned = 0;
    FOR_AXES (axis, &A->grid) {
        spanned |= (box_length(read, axis) == A->grid.n[axis]) << axis;
        read.low[axis]--;
        read.high[axis]++;
    }
    field_wrap_axes(e, &A->grid, field, A->grid.periodic & spanned);
    halo_exchange(e, &A->grid, &field, 1, (Halo){1, .skips_edges = true, .within = &read});
}

/* All sweeps together cover the grid at most twice, which costs a third of a CG iteration. */
bool multigrid_smooth_cut(Engine *e, const Multigrid *mg, View x, View r, View spare) {
    enum { MARGIN = 4, MOST_SWEEPS = 16, LEAST_SWEEPS = 4 };
    const MultigridLevel *level = &mg->levels[0];
    const Laplacian *A = &level->A;
    const Box box = cells_around(A, A->cut, MARGIN), changed = cells_around(A, box, 1);
    int sweeps = box_points(A->cut) > 0 ? MOST_SWEEPS : 0;
    while (sweeps * box_points(box) > 2 * box_points(grid_cells(&A->grid)))
        sweeps /= 2;
    if (sweeps < LEAST_SWEEPS)
        return false;
    const View z[2] = {spare, level->work};
    LAUNCH(e, multigrid_clear, grid_near(&A->grid, cells_around(A, changed, 1), 1),
           &(ClearArgs){A->grid, {z[0], z[1], z[0], z[1]}});
    wrap_within(e, A, z[0], changed);
    for (int n = 0; n < sweeps; n++) {
        LevelArgs args = level_args(level, z[1 - n % 2], z[n % 2], r, 0);
        args.omega = chebyshev_weight(n, sweeps);
        GRID_LAUNCH(e, &A->grid, multigrid_relax, box, &args);
        wrap_within(e, A, args.to, changed);
    }
    const LevelArgs args = level_args(level, x, z[0], r, 0);
    GRID_LAUNCH(e, &A->grid, multigrid_correct, changed, &args);
    return true;
}

static void apply_laplacian(Engine *e, const void *self, View y, View x, Scalar xy) {
    const Laplacian *A = &((const Multigrid *)self)->levels[0].A;
    const LevelArgs args = {.A = *A, .to = y, .x = x};
    laplacian_wrap(e, A, x);
    GRID_REDUCE(e, &A->grid, xy, multigrid_apply, grid_cells(&A->grid), &args);
}

Operator multigrid_laplacian(const Multigrid *mg) {
    const Laplacian *A = &mg->levels[0].A;
    return (Operator){
        .self = mg, .apply_dot = apply_laplacian, .is_stencil = !grid_is_distributed(&A->grid)};
}

Operator multigrid_preconditioner(const Multigrid *mg) {
    return (Operator){.self = mg, .apply_dot = v_cycle};
}
