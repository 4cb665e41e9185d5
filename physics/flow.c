#include "physics/flow.h"

#include "physics/diagnostics/diagnostics.h"
#include "physics/diagnostics/surface_forces.h"
#include "physics/field_export.h"
#include "physics/field_import.h"

static void set_conditions(Flow *f) {
    const Domain *d = &f->domain;
    pool_free(d->e, &f->conditions);
    FOR_AXES (axis, &d->grid)
        f->velocity_boundaries[axis] =
            boundary_of_velocity(d, &f->conditions, axis, f->u.along, f->impulse);
    scalars_adopt_scene(d, &f->pool, &f->conditions, &f->scalars, &f->u);
}

void flow_init(Flow *f, Engine *e, const Scene *scene, const Grid *like, int scratch_fields) {
    Pool *pool = &f->pool;
    Domain *d = &f->domain;
    const Grid whole = field_grid(scene->grid.cells, scene->grid.dimensions);
    *d = domain_of(e, scene, whole, &f->fault);
    d->grid =
        like && grid_is_distributed(like)
            ? grid_partitioned(d->grid, grid_partition(like), engine_rank(e), domain_halo(scene))
            : grid_distributed(e, d->grid, domain_halo(scene));
    d->result = pool_scalars(e, pool, domain_result_count(scene));
    d->scratch = &f->scratch;
    FOR_AXES (axis, &d->grid)
        f->u.along[axis] =
            (Field){domain_zeros(d, pool), axis, &f->velocity_boundaries[axis], GHOSTS_STALE};
    scalars_init(d, pool, &f->scalars);
    set_conditions(f);
    f->scratch = scratch_create(e, pool, &d->grid, scratch_fields, &f->fault);
    WispGrid stored = scene->grid;
    field_stored_cells(&d->grid, stored.cells);
    f->staging = pool_zeros(e, pool, field_export_storage(&stored));
    f->emitters = emitters_create(d, &f->sources);
    f->obstacles = obstacles_create(d, pool);
    f->null_space = null_space_create(d, &f->obstacles, pool);
    f->source = volume_source_create(d, pool);
    f->probes = probes_create(d, pool);
    f->forces = pool_host(e, pool, scene->obstacles.count * (int64_t)sizeof *f->forces, NULL);
    f->torques = pool_host(e, pool, scene->obstacles.count * (int64_t)sizeof *f->torques, NULL);
    f->budgets = budgets_create(d, &f->obstacles, pool, &f->scalars);
}

void flow_free(Flow *f) {
    pool_free(f->domain.e, &f->sources);
    pool_free(f->domain.e, &f->conditions);
    pool_free(f->domain.e, &f->pool);
}

void flow_adopt_scene(Flow *f, const Scene *scene, bool has_new_emitters, double t) {
    Domain *d = &f->domain;
    velocity_read(d, &f->u, GHOSTS_FOR_ADVECTION); /* while the boundary values are its own */
    d->scene = f->emitters.scene = scene;
    set_conditions(f);
    flow_set_boundary_time(f, t);
    for (int n = 0; n < scene->emitters.count; n++)
        f->emitters.bodies[n].shape = &scene_emitter(scene, n)->shape;
    if (has_new_emitters) {
        pool_free(d->e, &f->sources);
        f->emitters = emitters_create(d, &f->sources);
    }
    obstacles_adopt_scene(d, &f->pool, &f->obstacles, t);
}

static int baked_shapes(const Scene *scene) {
    int count = 0;
    for (int n = 0; n < scene->emitters.count; n++)
        count += shape_is_baked(&scene_emitter(scene, n)->shape);
    for (int n = 0; n < scene->obstacles.count; n++)
        count += shape_is_baked(&scene_obstacle(scene, n)->shape);
    return count;
}

double flow_storage(const Scene *scene, const WispGrid *grid, int scratch_fields) {
    const double fields = grid->dimensions + scratch_fields + obstacles_storage_in_fields(scene) +
                          4 * baked_shapes(scene);
    return fields * field_storage(grid->cells, grid->dimensions) + scalars_storage(scene, grid) +
           (double)field_export_storage(grid) + null_space_storage(scene, grid) +
           emitters_storage(scene, grid) + volume_source_storage(scene, grid) +
           (double)(domain_result_count(scene) * sizeof(ScalarValue)) / sizeof(Real);
}

void flow_set_boundary_time(Flow *f, double t) {
    FOR_AXES (axis, &f->domain.grid)
        boundary_set_time(&f->domain, &f->velocity_boundaries[axis], t);
    scalars_set_boundary_time(&f->domain, &f->scalars, t);
}

void flow_serialize(Flow *f, Serializer *s, double t) {
    const Domain *d = &f->domain;
    FOR_AXES (axis, &d->grid)
        field_serialize(d, &f->u.along[axis], s, serializer_path_along("flow/velocity", axis).text);
    serialize_field(s, "flow/pressure", &d->grid, f->pressure);
    added_force_serialize(d, &f->pool, &f->added_force, s);
    volume_source_serialize(d, &f->source, s);
    budgets_serialize(d, &f->budgets, &f->scalars, s);
    obstacles_serialize(d, &f->obstacles, s, t);
    if (serializer_has_restored(s))
        flow_set_boundary_time(f, t);
}

/* The wall law's flux is known only from the step that it acts in. */
static double heat_flux_through(Flow *f, int side) {
    const Domain *d = &f->domain;
    const double resolved = side_heat_flux(d, &f->obstacles, &f->u,
                                           &f->scalars.items[WISP_TEMPERATURE], side / 2, side % 2);
    if (isnan(resolved) || !scene_is_turbulent(d->scene) || !f->budgets.heat_rates)
        return resolved;
    double rate = 0;
    FOR_PARTS_OF_SIDE (part, scene_side(d->scene, side))
        rate += f->budgets.heat_rates[budget_term_of_part(d->scene, side, part)];
    return rate / domain_face_area(d) /
           (double)box_points(domain_side_cells(d, side / 2, side % 2));
}

void flow_diagnose(Flow *f, View pressure, WispDiagnostics *diagnostics) {
    const Domain *d = &f->domain;
    const Obstacles *o = &f->obstacles;
    velocity_diagnose(d, o, &f->u, diagnostics);
    diagnostics->smoke = scalar_total(d, o, &f->scalars, WISP_DENSITY);
    for (int side = 0; side < 6; side++)
        diagnostics->heat_flux[side / 2][side % 2] = heat_flux_through(f, side);
    probes_read(d, o, &f->probes, &f->u, &f->scalars, pressure);
    diagnostics->probes = f->probes.values;
    diagnostics->probe_count = d->scene->probes.count;
    diagnostics->forces = (const double(*)[3])f->forces;
    diagnostics->obstacle_count = d->scene->obstacles.count;
}

View flow_output_pressure(const Flow *f, View scratch) {
    return null_space_remove(&f->domain, &f->obstacles, f->null_space, f->pressure, scratch);
}

static FieldSource source_of(Flow *f, WispField field, View scratch) {
    FieldSource source = {.field = field};
    if (field == WISP_VELOCITY || field == WISP_VORTICITY)
        source.u = velocity_read(&f->domain, &f->u, GHOSTS_FOR_ADVECTION);
    else if (field == WISP_PRESSURE)
        source.values = flow_output_pressure(f, scratch);
    else if (field != WISP_SOLID)
        source.values =
            scalar_output(&f->domain, &f->obstacles, &f->scalars, scalar_of_field(field), scratch);
    return source;
}

void flow_read(Flow *f, WispField field, Real *to) {
    const View scratch = scratch_acquire(&f->scratch, "output");
    field_export(&f->domain, &f->obstacles, source_of(f, field, scratch), f->staging, to);
    scratch_release(&f->scratch, scratch);
}

void flow_pack(Flow *f, WispField field, View to) {
    const View scratch = scratch_acquire(&f->scratch, "output");
    field_pack(&f->domain, &f->obstacles, source_of(f, field, scratch), to);
    scratch_release(&f->scratch, scratch);
}

void flow_sample(Flow *f, WispField field, View mean, View variance, double share) {
    const View scratch = scratch_acquire(&f->scratch, "output");
    field_sample(&f->domain, &f->obstacles, source_of(f, field, scratch), mean, variance, share);
    scratch_release(&f->scratch, scratch);
}

bool flow_scalar_differs(Flow *f, WispField field, View values) {
    const View scratch = scratch_acquire(&f->scratch, "output");
    const bool differs = field_import_differs(&f->domain, source_of(f, field, scratch).values,
                                              scene_field_ambient(f->domain.scene, field), values);
    scratch_release(&f->scratch, scratch);
    return differs;
}

void flow_show(Flow *f, WispField field, const DisplayOutput *to, WispSpan *span) {
    const View scratch = scratch_acquire(&f->scratch, "output");
    field_display(&f->domain, &f->obstacles, source_of(f, field, scratch), to, span);
    scratch_release(&f->scratch, scratch);
}
