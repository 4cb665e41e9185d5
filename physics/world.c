#include "physics/world.h"

#include "physics/boundary/boundary_values.h"
#include "physics/field_export.h"
#include "physics/smoke/emitters.h"

void world_init(World *w, Engine *e, const Scene *scene) {
    w->flow = flow_create(e, &w->pool, scene, &w->fault);
    Flow *f = &w->flow;
    w->staging = pool_zeros(e, &w->pool, readout_storage(&scene->grid));
    sides_init(f, &w->pool);
    w->emitters = emitters_create(f, &w->pool);
    w->obstacles = obstacles_create(f, &w->pool);
    w->null_space = null_space_create(f, &w->pool);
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
    return fields * field_storage(grid->cells, grid->dimensions) + (double)readout_storage(grid) +
           null_space_storage(scene, grid);
}

void world_visit(World *w, Visit *v, double t) {
    Flow *f = &w->flow;
    visit_velocity(v, "flow/velocity", &f->grid, f->u);
    visit_field(v, "flow/pressure", &f->grid, w->pressure);
    if (!visit_restores(v))
        return;
    sides_update(f, t);
    if (w->obstacles.move)
        obstacles_place(f, &w->obstacles, t);
}

View world_pressure(const World *w) {
    return null_space_removed(&w->flow, w->null_space, w->pressure);
}

/* Empty for a field that the readout derives. */
static View stored(const World *w, WispField field) {
    if (field == WISP_PRESSURE)
        return world_pressure(w);
    return field < (WispField)SCALAR_FIELDS ? w->flow.scalar[field] : (View){0};
}

void world_read(const World *w, WispField field, Real *to) {
    readout_field(&w->flow, w->staging, field, stored(w, field), to);
}

void world_show(const World *w, WispChannel channel, const Outlet *to, WispSpan *span) {
    static const WispField fields[] = {[WISP_SHOW_DENSITY] = WISP_DENSITY,
                                       [WISP_SHOW_TEMPERATURE] = WISP_TEMPERATURE,
                                       [WISP_SHOW_SPEED] = WISP_VELOCITY,
                                       [WISP_SHOW_VORTICITY] = WISP_VORTICITY,
                                       [WISP_SHOW_PRESSURE] = WISP_PRESSURE};
    readout_floats(&w->flow, fields[channel], stored(w, fields[channel]), to, span);
}
