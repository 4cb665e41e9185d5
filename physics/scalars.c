#include "physics/scalars.h"

#include <string.h>

#include "physics/scalars_kernels.h"
#include "physics/smoke/combustion.h"

void scalars_init(const Domain *d, Pool *pool, ScalarList *scalars) {
    const Scene *scene = d->scene;
    const int64_t count = scene_scalar_count(scene), rows = (int64_t)d->grid.n[1] * d->grid.n[2];
    scalars->items = pool_host(d->e, pool, count * (int64_t)sizeof *scalars->items, NULL);
    scalars->count = scalars->items ? (int)count : 0;
    scalars->excess = field_at_centers(domain_zeros(d, pool));
    for (int n = 0; n < 2; n++)
        scalars->spans[n] = pool_keep(d->e, pool, array_new(d->e, rows, sizeof(RowSpan))).view;
    scalars->tally = scene_keeps_budgets(scene) ? tally_create(d->e, pool) : NULL;
    for (int n = 0; n < scalars->count; n++) {
        const int64_t bytes = budget_term_count(scene) * (int64_t)sizeof(double);
        scalars->items[n] =
            (CarriedScalar){.index = n,
                            .ambient = scene_ambient(scene, n),
                            .budget = scalars->tally ? pool_host(d->e, pool, bytes, NULL) : NULL};
    }
}

void scalars_adopt_scene(const Domain *d, Pool *pool, Pool *conditions, ScalarList *scalars,
                         const VectorField *u) {
    FOR_SCALARS (q, scalars) {
        q->name = scene_scalar_name(d->scene, q->index);
        q->diffusivity = d->scene->fluid.diffusivity[q->index];
        q->decay = d->scene->fluid.decay[q->index];
        q->buoyancy = d->scene->fluid.buoyancy[q->index];
        q->boundary = boundary_of_scalar(d, conditions, q->index, velocity_interior(u));
        q->is_surveyed = false;
        if (scene_sets_scalar(d->scene, q->index))
            scalar_activate(d, pool, q);
    }
}

double scalars_storage(const Scene *scene, const WispGrid *grid) {
    int fields = 1;
    FOR_SCENE_SCALARS (n, scene)
        fields += scene_sets_scalar(scene, n);
    return fields * field_storage(grid->cells, grid->dimensions) +
           scene_keeps_budgets(scene) * (double)sizeof(ScalarValue[TALLY_SLOTS]) / sizeof(Real);
}

int scalars_next_batch(ScalarList *scalars, int *next, CarriedScalar *batch[], int most) {
    int count = 0;
    for (; *next < scalars->count && count < most; ++*next)
        if (scalars->items[*next].is_active)
            batch[count++] = &scalars->items[*next];
    return count;
}

/* The axis that is nearest to the vertical. */
static int vertical_axis(const Scene *scene) {
    int best = 1;
    for (int axis = 0; axis < 3; axis++)
        best = fabs(scene_up(scene, axis)) > fabs(scene_up(scene, best)) ? axis : best;
    return best;
}

void scalar_activate(const Domain *d, Pool *pool, CarriedScalar *q) {
    if (q->is_active)
        return;
    q->is_active = true;
    q->field = (Field){domain_zeros(d, pool), AT_CENTERS, &q->boundary, GHOSTS_STALE};
    q->support = grid_cells(&d->grid);
}

View scalar_write(CarriedScalar *q, Box changed) {
    q->support = box_union(q->support, changed);
    q->reached = (Region){0};
    q->is_surveyed = false;
    return field_write(&q->field);
}

static ScalarArgs scalar_args(const Domain *d, const Obstacles *o, View excess,
                              const CarriedScalar *q) {
    const int up = vertical_axis(d->scene);
    return (ScalarArgs){d->grid,
                        o->cut_cells,
                        o->cut,
                        field_interior(&q->field),
                        excess,
                        .buoyancy = (Real)(q->buoyancy / scene_up(d->scene, up)),
                        point_moved(point_of(0, 0, 0), up, 1),
                        grid_step(&d->grid, up),
                        o->cut_cells.aperture.along[up],
                        .largest_excess = (Real)scalars_shown_excess(d)};
}

static void start_survey(const Domain *d, const Obstacles *o, const CarriedScalar *q,
                         Scalar result) {
    const ScalarArgs args = scalar_args(d, o, (View){0}, q);
    const Box cells = domain_cells_near(d, q->support, 1), read = domain_grow(d, cells, 1);
    if (q->buoyancy != 0)
        domain_exchange(
            d, args.q, (Halo){1, .skipped_axes = ~(1 << vertical_axis(d->scene)), .within = &read});
    DOMAIN_REDUCE(d, result, scalar_take_survey, cells, &args);
}

static void finish_survey(const Domain *d, CarriedScalar *q, const ScalarValue *result) {
    Survey survey;
    memcpy(&survey, result, sizeof survey);
    q->is_surveyed = true;
    q->support = engine_ok(d->e) ? support_box(survey.support) : box_of(0, 0, 0);
    const Vec3 most = survey.most;
    q->range = most.y >= -most.x
                   ? (ScalarRange){(double)-most.x, (double)most.y, fmax((double)most.z, 0) / d->h}
                   : (ScalarRange){0};
}

int scalars_start_surveys(const Domain *d, const Obstacles *o, ScalarList *scalars,
                          Scalar results) {
    int count = 0;
    FOR_ACTIVE_SCALARS (q, scalars)
        if (!q->is_surveyed)
            start_survey(d, o, q, scalar_after(results, count++));
    return count;
}

void scalars_finish_surveys(const Domain *d, ScalarList *scalars, const ScalarValue *results) {
    FOR_ACTIVE_SCALARS (q, scalars)
        if (!q->is_surveyed)
            finish_survey(d, q, results++);
}

ScalarRange scalar_survey(const Domain *d, const Obstacles *o, CarriedScalar *q) {
    if (q->is_surveyed)
        return q->range;
    ScalarValue result;
    start_survey(d, o, q, d->result);
    scalar_download_many(d->e, &result, d->result, 1);
    finish_survey(d, q, &result);
    return q->range;
}

void scalars_set_boundary_time(const Domain *d, ScalarList *scalars, double t) {
    FOR_SCALARS (q, scalars) {
        boundary_set_time(d, &q->boundary, t);
        field_write(&q->field); /* makes its ghosts stale */
    }
}

View scalar_output(const Domain *d, const Obstacles *o, const ScalarList *scalars, int index,
                   View to) {
    const bool is_flame = scalar_is_flame(d->scene, index);
    const CarriedScalar *q = &scalars->items[is_flame ? d->scene->scalars.fuel : index];
    ScalarArgs args = scalar_args(d, o, field_interior(&scalars->excess), q);
    args.to = to;
    if (q->is_active)
        DOMAIN_LAUNCH(d, scalar_per_open_volume, grid_cells(&d->grid), &args);
    else
        domain_clear(d, to);
    if (is_flame)
        combustion_make_flame(d, scalars, to);
    return to;
}

void scalars_absorb_excess(const Domain *d, const Obstacles *o, ScalarList *scalars) {
    FOR_ACTIVE_SCALARS (q, scalars)
        scalar_output(d, o, scalars, q->index, scalar_write(q, q->support));
    domain_clear(d, field_write(&scalars->excess));
}

void scalar_change(const Domain *d, const Obstacles *o, const ScalarList *scalars, CarriedScalar *q,
                   Box cells, double keep, View change, Scalar added) {
    ScalarArgs args = scalar_args(d, o, field_interior(&scalars->excess), q);
    args.to = scalar_write(q, cells);
    args.q = change.address ? change : args.to;
    args.keep = (Real)keep;
    args.gain = change.address ? 1 : 0;
    DOMAIN_REDUCE(d, added, scalar_add_change, cells, &args);
}

double scalar_integral(const Domain *d, const Obstacles *o, const ScalarList *scalars, int index) {
    const CarriedScalar *q = &scalars->items[index];
    if (scalar_is_flame(d->scene, index))
        return combustion_total_flame(d, o, scalars);
    if (!q->is_active)
        return 0;
    ScalarArgs args = scalar_args(d, o, field_interior(&scalars->excess), q);
    DOMAIN_REDUCE(d, d->result, scalar_content, q->support, &args);
    return scalar_read(d->e, d->result) * domain_cell_volume(d);
}

/* The first release stored no excess and no supports. They stay zero and the whole grid. */
void scalars_serialize(const Domain *d, Pool *pool, ScalarList *scalars, Serializer *s) {
    FOR_SCALARS (q, scalars) {
        const ShortText name =
            serializer_path(q->index < BUILT_IN_SCALARS ? "flow" : "scalars", q->name);
        if (serializer_finds(s, name.text))
            scalar_activate(d, pool, q);
        if (!q->is_active)
            continue;
        if (s->archive->restores)
            scalar_write(q, grid_cells(&d->grid));
        Field plain =
            field_at_centers(field_interior(&q->field)); /* so no old flux picks its ghosts */
        field_serialize(d, &plain, s, name.text);
        field_write(&q->field);
        const ShortText support = serializer_path("transport/support", q->name);
        if (serializer_has(s, support.text))
            serialize_cell_box(s, support.text, &d->grid, &q->support);
    }
    if (serializer_has(s, "transport/excess"))
        serialize_field(s, "transport/excess", &d->grid, field_write(&scalars->excess));
}
