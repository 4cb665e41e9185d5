#include "physics/obstacles/fresh_cells.h"

#include "physics/advection/sweep.h"
#include "physics/obstacles/fresh_cells_kernels.h"

/* For a kernel that reads the swept cells' neighbours. */
static void exchange(const Domain *d, const FreshCellArgs *args, View field) {
    const Box read = domain_grow(d, args->cells, 1);
    domain_exchange(d, field, (Halo){1, .skips_edges = true, .within = &read});
}

/* Replaces the scratch field args->levels by the least number of links, in `mask`, from each cell
 * to one of level 0, times `cost`. Returns a bound on that number. */
static int flood(const Domain *d, FreshCellArgs *args, int mask, int cost) {
    args->mask = mask;
    args->cost = (Real)cost;
    args->to = scratch_acquire(d->scratch, "next levels");
    int rounds = 0;
    for (;; rounds++) {
        exchange(d, args, args->levels);
        DOMAIN_REDUCE(d, d->result, fresh_cell_flood, args->cells, args);
        const View next = args->to;
        args->to = args->levels;
        args->levels = next;
        if (!(scalar_read(d->e, d->result) > 0))
            break;
    }
    scratch_release(d->scratch, args->to);
    return rounds;
}

static void copy_levels(const Domain *d, FreshCellArgs *args) {
    args->to = scratch_acquire(d->scratch, "levels");
    DOMAIN_LAUNCH(d, fresh_cell_copy_level, args->cells, args);
    args->levels = args->to;
}

/* A face may take the donor of the cell below, so a rank also finds those of one layer of its halo.
 * Returns how far from its block a donor's faces may be. */
static int find_donors(const Domain *d, FreshCellArgs args) {
    copy_levels(d, &args);
    const int reach = flood(d, &args, LINKS_AFTER, 1) + 3;
    const View levels = args.levels;
    array_clear(d->e, domain_array_of(d, args.donors, sizeof(int)));
    DeepHalo h = deep_halo_open(d->e, &d->grid, reach);
    args.grid = h.grid;
    args.cut_cells = cut_cells_far(&h, args.cut_cells);
    args.links = deep_halo_view(&h, args.links, READ_FAR);
    args.levels = deep_halo_view(&h, levels, READ_FAR);
    args.donors = deep_halo_view(&h, args.donors, WRITTEN | OF_INTS);
    LAUNCH(d->e, fresh_cell_find_donor, grid_near(&h.grid, args.cells, 1), &args);
    deep_halo_close(&h);
    scratch_release(d->scratch, levels);
    return reach;
}

typedef void FluxLaunch(Engine *e, Box faces, const FreshCellArgs *args);

static void launch_drain(Engine *e, Box faces, const FreshCellArgs *args) {
    LAUNCH(e, fresh_cell_drain, faces, args);
}

static void launch_fill(Engine *e, Box faces, const FreshCellArgs *args) {
    LAUNCH(e, fresh_cell_fill, faces, args);
}

static void transfer(const Domain *d, const Obstacles *o, ScalarList *scalars, FreshCellArgs args,
                     FluxLaunch *launch, int rounds) {
    args.to = scratch_acquire(d->scratch, "remapped volume");
    for (int round = 0; round < rounds; round++)
        FOR_AXES (axis, &d->grid) {
            args.axis = axis;
            exchange(d, &args, args.excess);
            launch(d->e, grid_own(&d->grid, box_with_faces(args.cells, axis)), &args);
            sweep_scalars(d, o, scalars,
                          (Sweep){axis, {.box = args.cells}, args.to, 1, true, .most_outflow = 1});
        }
    scratch_release(d->scratch, args.to);
}

static void reset(const Domain *d, const Obstacles *o, FreshCellArgs args, View field) {
    DeepHalo h = deep_halo_open(d->e, &d->grid, o->donor_reach);
    args.grid = h.grid;
    args.cut_cells.volume = deep_halo_view(&h, args.cut_cells.volume, READ_NEAR);
    args.excess = deep_halo_view(&h, args.excess, READ_NEAR);
    args.levels = deep_halo_view(&h, args.levels, READ_NEAR);
    args.donors = deep_halo_view(&h, args.donors, READ_NEAR | OF_INTS);
    args.field = deep_halo_view(&h, field, READ_FAR | WRITTEN);
    GRID_LAUNCH(d->e, &h.grid, fresh_cell_reset, args.cells, &args);
    deep_halo_close(&h);
}

static void remap(const Domain *d, const Obstacles *o, ScalarList *scalars, FreshCellArgs *args) {
    const int depth = flood(d, args, LINKS_BEFORE, 1);
    exchange(d, args, args->levels);
    exchange(d, args, args->links);
    transfer(d, o, scalars, *args, launch_drain, depth);
    FOR_ACTIVE_SCALARS (q, scalars)
        reset(d, o, *args, scalar_write(q, args->cells));
    transfer(d, o, scalars, *args, launch_fill, (int)fmin(ceil(obstacles_travel(o)) + 1, 32));
}

void move_obstacles(const Domain *d, Obstacles *o, ScalarList *scalars, double t) {
    obstacles_move(d, o, t);
    FreshCellArgs args = {.grid = d->grid,
                          .cut_cells = o->cut_cells,
                          .cells = obstacles_path_cells(d, o),
                          .donors = o->donors,
                          .excess = field_write(&scalars->excess),
                          .has_scalars = scalars_are_active(scalars)};
    args.links = scratch_acquire(d->scratch, "open faces before and after");
    args.levels = scratch_acquire(d->scratch, "levels");
    DOMAIN_LAUNCH(d, fresh_cell_before, args.cells, &args);
    obstacles_cut(d, o);
    args.cells = o->swept;
    DOMAIN_LAUNCH(d, fresh_cell_after, args.cells, &args);
    flood(d, &args, LINKS_BEFORE | LINKS_AFTER, 0);
    o->donor_reach = find_donors(d, args);
    if (args.has_scalars && box_points(args.cells) > 0)
        remap(d, o, scalars, &args);
    scratch_release(d->scratch, args.links);
    scratch_release(d->scratch, args.levels);
}

/* A donor's face may belong to a fresh cell too, so the values pass through a copy. */
void fresh_cells_fill(const Domain *d, const Obstacles *o, Field *field) {
    const Box cells = o->swept;
    const DonorArgs args = {d->grid, .location = field->location, .field = field_write(field),
                            .gathered = scratch_acquire(d->scratch, "donor values")};
    DeepHalo h = deep_halo_open(d->e, &d->grid, o->donor_reach);
    DonorArgs far = {h.grid, cut_cells_far(&h, o->cut_cells), .location = field->location};
    far.donors = deep_halo_view(&h, o->donors, READ_NEAR | OF_INTS);
    far.gathered = deep_halo_view(&h, args.gathered, WRITTEN);
    far.field = deep_halo_view(&h, args.field, READ_FAR);
    GRID_LAUNCH(d->e, &h.grid, fresh_cell_gather, cells, &far);
    deep_halo_close(&h);
    DOMAIN_LAUNCH(d, fresh_cell_copy, cells, &args);
    scratch_release(d->scratch, args.gathered);
}
