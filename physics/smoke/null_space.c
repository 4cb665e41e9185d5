#include "physics/smoke/null_space.h"

#include "physics/smoke/null_space_kernels.h"

static void release(Engine *e, void *space) {
    pool_free(e, &((NullSpace *)space)->pool);
}

NullSpace *null_space_create(const Flow *f, Pool *pool) {
    NullSpace *space = f->solids.present ? pool_host(f->e, pool, sizeof *space, release) : NULL;
    const int64_t slots = field_array(&f->grid, f->spare[0]).count;
    if (space)
        space->labels = pool_keep(f->e, pool, array_new(f->e, slots, sizeof(int)));
    return space;
}

double null_space_storage(const Scene *scene, const WispGrid *grid) {
    return (scene->obstacles.count > 0) * field_storage(grid->cells, grid->dimensions) *
           sizeof(int) / sizeof(Real);
}

static void update_regions(const Flow *f, NullSpace *space) {
    if (space->regions.labels && !flow_walls_move(f))
        return;
    pool_free(f->e, &space->pool);
    space->regions = regions_find(f, &space->pool);
    if (space->regions.count > 0)
        array_upload(f->e, array_part(f->e, space->labels, 0, space->regions.size),
                     space->regions.labels);
}

View null_space_removed(const Flow *f, NullSpace *space, View pressure) {
    if (!space)
        return pressure;
    update_regions(f, space);
    const Regions *regions = &space->regions;
    if (regions->count == 0)
        return pressure;
    NullSpaceArgs args = {regions->index, space->labels.view, .distance = f->solids.distance,
                          .p = f->spare[FLOW_SPARES - 1], .mean = f->result};
    array_copy(f->e, field_array(&f->grid, args.p), field_array(&f->grid, pressure));
    for (args.label = 1; args.label <= regions->count; args.label++) {
        REDUCE(f->e, args.mean, null_space_mean, regions->bounds[args.label - 1], &args);
        LAUNCH(f->e, null_space_subtract, regions->bounds[args.label - 1], &args);
    }
    flow_wrap(f, args.p);
    return args.p;
}
