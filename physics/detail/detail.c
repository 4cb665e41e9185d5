#include "physics/detail/detail.h"

#include "physics/advection/transport.h"
#include "physics/detail/detail_kernels.h"
#include "physics/field_export.h"
#include "physics/initial_conditions.h"
#include "physics/smoke/combustion.h"

enum { SCRATCH_FIELDS = 3 };

/* The obstacles act only through the flow's grid. */
static Scene refined_scene(const Scene *scene) {
    Scene fine = *scene;
    fine.grid = scene_output_grid(scene);
    fine.domain.resolution *= scene_detail(scene);
    fine.is_detail = true;
    fine.obstacles.count = fine.probes.count = fine.output.budgets = 0;
    return fine;
}

static DetailArgs detail_args(const Detail *detail) {
    return (DetailArgs){detail->eddies.r, .cut_cells = detail->coarse->obstacles.cut_cells};
}

/* One of the flow's scalars, with its ghosts, in a scratch field of the flow. */
static View acquire_coarse(Detail *detail, int index) {
    Flow *f = detail->coarse;
    Field field = field_at_centers(scalar_output(&f->domain, &f->obstacles, &f->scalars, index,
                                                 scratch_acquire(&f->scratch, "scalar to refine")));
    return field_read(&f->domain, &field, GHOSTS_FOR_ADVECTION);
}

static void copy_at_walls(Detail *detail, View coarse, Box cells, View to) {
    DetailArgs args = detail_args(detail);
    args.q = coarse;
    args.to = to;
    cells = box_intersection(cells, refinement_box(&args.r, detail->coarse->obstacles.near));
    if (args.cut_cells.present)
        DOMAIN_LAUNCH(&detail->fine.domain, detail_copy_at_walls, cells, &args);
}

/* This brings what an obstacle gives, takes and uncovers. */
static void follow_walls(Detail *detail, CarriedScalar *q) {
    Flow *f = detail->coarse;
    if (!f->obstacles.cut_cells.present)
        return;
    const Box reached = domain_cells_near(&f->domain, f->scalars.items[q->index].support, 1);
    const Box cells =
        refinement_box(&detail->eddies.r, box_intersection(reached, f->obstacles.near));
    const View coarse = acquire_coarse(detail, q->index), to = scalar_write(q, cells);
    copy_at_walls(detail, coarse, q->support, to);
    scratch_release(&f->scratch, coarse);
}

static void survey(Detail *detail) {
    Flow *f = &detail->fine;
    FOR_ACTIVE_SCALARS (q, &f->scalars)
        scalar_survey(&f->domain, &f->obstacles, q);
}

/* A scalar that only an obstacle gives has to be carried too. */
static void follow_flow(Detail *detail) {
    Flow *f = &detail->fine;
    f->emitters.coarse_grid = &detail->coarse->domain.grid;
    f->emitters.coarse_obstacles = &detail->coarse->obstacles;
    FOR_ACTIVE_SCALARS (q, &detail->coarse->scalars)
        if (scalar_has_detail(&detail->scene, q->index))
            scalar_activate(&f->domain, &f->pool, &f->scalars.items[q->index]);
}

static void settle(Detail *detail) {
    FOR_ACTIVE_SCALARS (q, &detail->fine.scalars)
        follow_walls(detail, q);
    survey(detail);
}

static void release(Engine *e, void *detail) {
    (void)e;
    if (((Detail *)detail)->coarse)
        flow_free(&((Detail *)detail)->fine);
}

/* A fault of the detail is one of the flow. */
static void pass_fault(Detail *detail) {
    error_pass(&detail->coarse->fault, &detail->fine.fault);
}

Detail *detail_create(Flow *coarse) {
    const Domain *d = &coarse->domain;
    Detail *detail = scene_detail(d->scene) > 1 && domain_ok(d)
                         ? pool_host(d->e, &coarse->pool, sizeof *detail, release)
                         : NULL;
    if (!detail)
        return NULL;
    Flow *f = &detail->fine;
    detail->coarse = coarse;
    detail->scene = refined_scene(d->scene);
    flow_init(f, d->e, &detail->scene, &d->grid, SCRATCH_FIELDS);
    detail->eddies = eddies_create(d, &f->domain, &f->pool);
    if (scene_burns(d->scene) && domain_ok(&f->domain))
        f->scalars.items[WISP_TEMPERATURE].field =
            field_at_centers(domain_zeros(&f->domain, &f->pool));
    if (domain_ok(&f->domain))
        follow_flow(detail);
    if (domain_ok(&f->domain)) {
        set_initial_scalars(&f->domain, &f->obstacles, &f->scalars);
        settle(detail);
    }
    pass_fault(detail);
    return detail;
}

double detail_storage(const Scene *scene, const WispGrid *grid) {
    if (scene_detail(scene) == 1)
        return 0;
    const Scene fine = refined_scene(scene);
    const WispGrid share = grid_refined(*grid, scene_detail(scene));
    return flow_storage(&fine, &share, SCRATCH_FIELDS + scene_burns(scene)) +
           eddies_storage(grid, scene_detail(scene)) +
           2 * (double)share.cells[1] * (double)share.cells[2] * sizeof(RowSpan) / sizeof(Real);
}

void detail_adopt_scene(Detail *detail, bool has_new_emitters, double t) {
    detail->scene = refined_scene(detail->coarse->domain.scene);
    flow_adopt_scene(&detail->fine, &detail->scene, has_new_emitters, t);
    follow_flow(detail);
    survey(detail);
    pass_fault(detail);
}

static void refine_scalar(Detail *detail, int index, Box cells, View to) {
    Flow *f = detail->coarse;
    const View values = acquire_coarse(detail, index);
    refine_centers(&f->domain, &detail->eddies.r, values, detail->eddies.rows[0], cells, to);
    copy_at_walls(detail, values, cells, to);
    scratch_release(&f->scratch, values);
}

/* Wherever there is fuel. */
static void refine_temperature(Detail *detail) {
    CarriedScalar *all = detail->fine.scalars.items;
    refine_scalar(detail, WISP_TEMPERATURE, all[detail->scene.scalars.fuel].support,
                  field_write(&all[WISP_TEMPERATURE].field));
}

static void burn(Detail *detail, double dt) {
    Flow *f = &detail->fine;
    if (!scene_burns(&detail->scene))
        return;
    refine_temperature(detail);
    combustion_burn(&f->domain, &f->obstacles, &f->scalars, &f->source, NULL, dt);
}

static void diffuse(Detail *detail, CarriedScalar *q, double dt) {
    const Domain *d = &detail->fine.domain;
    const double alpha = q->diffusivity * dt / (d->h * d->h), steps = ceil(8 * alpha);
    DetailArgs args = detail_args(detail);
    const Box reached = /* a side may give it */
        refinement_box(&args.r, detail->coarse->scalars.items[q->index].support);
    for (int n = 0; n < steps && domain_ok(d); n++) {
        const Box cells = domain_cells_near(d, box_union(q->support, reached), 1);
        args.alpha = (Real)(alpha / steps);
        args.q = field_read(d, &q->field, GHOSTS_FOR_DIFFUSION);
        args.to = scratch_acquire(d->scratch, "diffused detail");
        domain_clear(d, args.to);
        DOMAIN_LAUNCH(d, detail_diffuse, cells, &args);
        domain_copy(d, scalar_write(q, cells), args.to);
        scratch_release(d->scratch, args.to);
    }
}

static void set_velocity(void *self, const Region *cells) {
    Detail *detail = self;
    eddies_set_velocity(detail->coarse, &detail->eddies, &detail->fine.domain, cells,
                        velocity_write(&detail->fine.u));
}

static void transport(Detail *detail, double t, double dt, double speed) {
    Flow *f = &detail->fine;
    const Domain *d = &f->domain;
    const Velocity u = velocity_interior(&f->u);
    detail->sweeps_backward = transport_scalars(
        &(Transport){d, &f->obstacles, &f->emitters, NULL, &f->scalars, &f->u, u, u,
                     detail->sweeps_backward, false, speed, NULL, set_velocity, detail},
        t, dt);
}

void detail_step(Detail *detail, double t, double dt, double speed) {
    Flow *f = &detail->fine;
    engine_charge(f->domain.e, WISP_PHASE_ADVECT);
    eddies_follow(detail->coarse, &detail->eddies, speed, dt);
    burn(detail, dt / 2);
    transport(detail, t, dt, speed);
    burn(detail, dt / 2);
    FOR_ACTIVE_SCALARS (q, &f->scalars)
        diffuse(detail, q, dt);
    settle(detail);
    detail->time = t + dt;
    scratch_require_released(&f->scratch);
    pass_fault(detail);
}

/* The eddies' amplitude is free between steps. */
void detail_before_write(Detail *detail, int index) {
    const Flow *f = detail->coarse;
    scalar_output(&f->domain, &f->obstacles, &f->scalars, index, detail->eddies.amplitude);
}

static void copy_changes(Detail *detail, CarriedScalar *q) {
    const Domain *d = &detail->fine.domain;
    DetailArgs args = detail_args(detail);
    args.before = detail->eddies.amplitude;
    args.q = acquire_coarse(detail, q->index);
    args.to = scalar_write(q, grid_cells(&d->grid));
    DOMAIN_LAUNCH(d, detail_copy_changes, grid_cells(&d->grid), &args);
    scratch_release(&detail->coarse->scratch, args.q);
}

void detail_after_write(Detail *detail, int index) {
    const Domain *d = &detail->coarse->domain;
    DetailArgs args = detail_args(detail);
    args.before = detail->eddies.amplitude;
    args.q = acquire_coarse(detail, index);
    DOMAIN_LAUNCH(d, detail_mark_changes, grid_cells(&d->grid), &args);
    scratch_release(d->scratch, args.q);
    Field marks = field_at_centers(args.before);
    field_read(d, &marks, GHOSTS_FOR_ADVECTION); /* for its halo */
    follow_flow(detail);
    FOR_ACTIVE_SCALARS (q, &detail->fine.scalars)
        if (q->index == index || (index == WISP_DENSITY && scalar_is_dye(d->scene, q->index)))
            copy_changes(detail, q);
    survey(detail);
}

/* The pressure and the solid's share. */
static View refine_other(Detail *detail, WispField field, View to) {
    Flow *f = detail->coarse;
    const Domain *d = &f->domain;
    DetailArgs args = detail_args(detail);
    args.to = scratch_acquire(d->scratch, "field to refine");
    const View values = field == WISP_SOLID ? args.to : flow_output_pressure(f, args.to);
    if (field == WISP_SOLID)
        DOMAIN_LAUNCH(d, detail_solid_share, grid_cells(&d->grid), &args);
    else if (values.address != args.to.address) /* its own ghosts must stay */
        domain_copy(d, args.to, values);
    refine_centers(d, &args.r, args.to, detail->eddies.rows[0], grid_cells(&args.r.fine), to);
    scratch_release(d->scratch, args.to);
    return to;
}

/* The solid's share goes as a pressure does, since the fine grid has no obstacles. */
static FieldSource source_of(Detail *detail, WispField field, View scratch) {
    Flow *f = &detail->fine;
    const Domain *d = &f->domain;
    const int index = scalar_of_field(field);
    if (field == WISP_VELOCITY || field == WISP_VORTICITY) {
        eddies_copy_velocity(detail->coarse, &detail->eddies, d, velocity_write(&f->u));
        for (int axis = 0; axis < 3; axis++)
            f->impulse[axis] = detail->coarse->impulse[axis];
        flow_set_boundary_time(f, detail->time);
        return (FieldSource){field, .u = velocity_read(d, &f->u, GHOSTS_FOR_ADVECTION)};
    }
    if (index < 0)
        return (FieldSource){WISP_PRESSURE, .values = refine_other(detail, field, scratch)};
    if (scalar_is_flame(d->scene, index))
        refine_temperature(detail);
    if (scalar_is_flame(d->scene, index) || scalar_has_detail(d->scene, index))
        scalar_output(d, &f->obstacles, &f->scalars, index, scratch);
    else
        refine_scalar(detail, index, grid_cells(&d->grid), scratch);
    return (FieldSource){field, .values = scratch};
}

void detail_read(Detail *detail, WispField field, Real *to) {
    Flow *f = &detail->fine;
    const View scratch = scratch_acquire(&f->scratch, "output");
    field_export(&f->domain, &f->obstacles, source_of(detail, field, scratch), f->staging, to);
    scratch_release(&f->scratch, scratch);
}

void detail_show(Detail *detail, WispField field, const DisplayOutput *to, WispSpan *span) {
    Flow *f = &detail->fine;
    const View scratch = scratch_acquire(&f->scratch, "output");
    field_display(&f->domain, &f->obstacles, source_of(detail, field, scratch), to, span);
    scratch_release(&f->scratch, scratch);
}

void detail_serialize(Detail *detail, Serializer *s) {
    Flow *f = &detail->fine;
    const Domain *d = &f->domain;
    eddies_serialize(&detail->coarse->domain, &detail->eddies, s);
    serialize_flag(s, "detail/backward", &detail->sweeps_backward);
    serialize_doubles(s, "detail/time", &detail->time, 1);
    FOR_SCALARS (q, &f->scalars) {
        const ShortText name = serializer_path("detail/scalars", q->name);
        if (serializer_finds(s, name.text))
            scalar_activate(d, &f->pool, q);
        if (!q->is_active)
            continue;
        Field plain = field_at_centers(
            scalar_write(q, s->archive->restores ? grid_cells(&d->grid) : q->support));
        field_serialize(d, &plain, s, name.text);
    }
    survey(detail);
}
