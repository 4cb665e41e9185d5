#include "physics/obstacles/fresh_cells.h"

#include "physics/advection/sweep.h"
#include "physics/obstacles/fresh_cells_kernels.h"

/* Replaces the scratch field args->levels by the least number of links, in `mask`, from each cell
 * to one of level 0, times `cost`. Returns a bound on that number. */
static int flood(const Domain *d, FreshCellArgs *args, int mask, int cost) {
    args->mask = mask;
    args->cost = (Real)cost;
    args->to = scratch_acquire(d->scratch, "next levels");
    int rounds = 0;
    for (;; rounds++) {
        REDUCE(d->e, d->result, fresh_cell_flood, args->cells, args);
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
    LAUNCH(d->e, fresh_cell_copy_level, args->cells, args);
    args->levels = args->to;
}

static void find_donors(const Domain *d, FreshCellArgs args) {
    copy_levels(d, &args);
    flood(d, &args, LINKS_AFTER, 1);
    array_clear(d->e, domain_array_of(d, args.donors, sizeof(int)));
    LAUNCH(d->e, fresh_cell_find_donor, args.cells, &args);
    scratch_release(d->scratch, args.levels);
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
            launch(d->e, box_with_faces(args.cells, axis), &args);
            sweep_scalars(d, o, scalars,
                          (Sweep){axis, {.box = args.cells}, args.to, 1, true, .most_outflow = 1});
        }
    scratch_release(d->scratch, args.to);
}

static void remap(const Domain *d, const Obstacles *o, ScalarList *scalars, FreshCellArgs *args) {
    const int depth = flood(d, args, LINKS_BEFORE, 1);
    transfer(d, o, scalars, *args, launch_drain, depth);
    FOR_ACTIVE_SCALARS (q, scalars) {
        args->field = scalar_write(q, args->cells);
        LAUNCH(d->e, fresh_cell_reset, args->cells, args);
    }
    transfer(d, o, scalars, *args, launch_fill, (int)fmin(ceil(obstacles_travel(o)) + 1, 32));
}

void move_obstacles(const Domain *d, Obstacles *o, ScalarList *scalars, double t) {
    obstacles_move(d, o, t);
    FreshCellArgs args = {.grid = d->grid,
                          .cut_cells = o->cut_cells,
                          .cells = obstacles_swept_cells(d, o),
                          .periodic = domain_periodic_axes(d),
                          .donors = o->donors,
                          .excess = field_write(&scalars->excess),
                          .has_scalars = scalars_are_active(scalars)};
    args.links = scratch_acquire(d->scratch, "open faces before and after");
    args.levels = scratch_acquire(d->scratch, "levels");
    LAUNCH(d->e, fresh_cell_before, args.cells, &args);
    obstacles_cut(d, o);
    LAUNCH(d->e, fresh_cell_after, args.cells, &args);
    flood(d, &args, LINKS_BEFORE | LINKS_AFTER, 0);
    find_donors(d, args);
    if (args.has_scalars && box_points(args.cells) > 0)
        remap(d, o, scalars, &args);
    scratch_release(d->scratch, args.links);
    scratch_release(d->scratch, args.levels);
}

/* A donor's face may belong to a fresh cell too, so the values pass through a copy. */
void fresh_cells_fill(const Domain *d, const Obstacles *o, Field *field) {
    const DonorArgs args = {
        d->grid,   o->cut_cells,       field->location,
        o->donors, field_write(field), scratch_acquire(d->scratch, "donor values")};
    LAUNCH(d->e, fresh_cell_gather, obstacles_swept_cells(d, o), &args);
    LAUNCH(d->e, fresh_cell_copy, obstacles_swept_cells(d, o), &args);
    scratch_release(d->scratch, args.gathered);
}
