#include "physics/smoke/null_space.h"

#include "physics/field.h"
#include "physics/smoke/null_space_kernels.h"

static void release(Engine *e, void *space) {
    pool_free(e, &((NullSpace *)space)->pool);
}

NullSpace *null_space_create(const Domain *d, const Obstacles *o, Pool *pool) {
    NullSpace *space = o->cut_cells.present ? pool_host(d->e, pool, sizeof *space, release) : NULL;
    const int64_t slots = field_elements(&d->grid);
    if (space)
        space->labels = pool_keep(d->e, pool, array_new(d->e, slots, sizeof(int)));
    return space;
}

double null_space_storage(const Scene *scene, const WispGrid *grid) {
    return (scene->obstacles.count > 0) * field_storage(grid->cells, grid->dimensions) *
           sizeof(int) / sizeof(Real);
}

static void update_regions(const Domain *d, const Obstacles *o, NullSpace *space) {
    if (space->placement == o->placements)
        return;
    space->placement = o->placements;
    pool_free(d->e, &space->pool);
    space->regions = sealed_regions_find(d, o, &space->pool);
    if (space->regions.count > 0)
        array_upload(d->e, array_part(d->e, space->labels, 0, space->regions.size),
                     space->regions.labels);
}

View null_space_remove(const Domain *d, const Obstacles *o, NullSpace *space, View pressure,
                       View copy) {
    if (!space)
        return pressure;
    update_regions(d, o, space);
    const SealedRegions *regions = &space->regions;
    if (regions->count == 0)
        return pressure;
    NullSpaceArgs args = {regions->index, space->labels.view, .volume = o->cut_cells.volume,
                          .p = copy, .mean = d->result};
    domain_copy(d, copy, pressure);
    for (args.label = 1; args.label <= regions->count; args.label++) {
        DOMAIN_REDUCE(d, args.mean, null_space_mean, regions->bounds[args.label - 1], &args);
        DOMAIN_LAUNCH(d, null_space_subtract, regions->bounds[args.label - 1], &args);
    }
    Field result = field_at_centers(copy);
    return field_read(d, &result, GHOSTS_PERIODIC_ONLY);
}
