#include "physics/world.h"

#include "physics/emitters.h"
#include "physics/readout.h"
#include "physics/sides.h"

void world_init(World *w, Engine *e, const Scene *scene) {
    w->flow = flow_create(e, &w->pool, scene, &w->fault);
    Flow *f = &w->flow;
    w->staging = pool_zeros(e, &w->pool, readout_storage(&scene->grid));
    sides_init(f, &w->pool);
    w->emitters = emitters_create(f, &w->pool);
    w->obstacles = obstacles_create(f, &w->pool);
    w->gauges = gauges_create(f, &w->pool);
}

void world_free(World *w) {
    pool_free(w->flow.e, &w->pool);
}

static int sampled_shapes(const Scene *scene) {
    int count = 0;
    for (int n = 0; n < scene->emitters.count; n++)
        count += shape_is_sampled(&scene_emitter(scene, n)->shape);
    for (int n = 0; n < scene->obstacles.count; n++)
        count += shape_is_sampled(&scene_obstacle(scene, n)->shape);
    return count;
}

double world_storage(const Scene *scene, const WispGrid *grid) {
    const int fields = grid->dimensions + SCALAR_FIELDS + FLOW_SPARES + obstacles_fields(scene) +
                       4 * sampled_shapes(scene);
    return fields * field_storage(grid->cells, grid->dimensions) + (double)readout_storage(grid);
}

void world_read(const World *w, WispField field, Real *to) {
    const View scalar = field < (WispField)SCALAR_FIELDS ? w->flow.scalar[field] : w->pressure;
    readout_field(&w->flow, w->staging, field, scalar, to);
}
