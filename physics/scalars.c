#include "physics/scalars.h"

#include <string.h>

#include "base/fields.h"
#include "physics/scalars_kernels.h"

/* Whether the scene ever makes this scalar anything but zero. */
static bool scene_sets(const Scene *scene, int index) {
    bool sets =
        quantity_is_nonzero(scene->initial.scalar[index]) || scene->initial.stored_scalar[index];
    sets |= index == WISP_DENSITY && scene->model == MODEL_SCHROEDINGER;
    for (int n = 0; n < scene->emitters.count; n++) {
        const Emitter *emitter = scene_emitter(scene, n);
        sets |= quantity_is_nonzero(emitter->scalar[index]) ||
                (index == WISP_DENSITY && quantity_is_nonzero(emitter->rate));
    }
    for (int side = 0; side < 2 * scene->grid.dimensions; side++)
        sets |= quantity_is_nonzero(scene->domain.sides[side / 2][side % 2].scalar[index]);
    return sets;
}

void scalars_init(const Domain *d, Pool *pool, ScalarList *scalars, const VectorField *u) {
    const Scene *scene = d->scene;
    scalars->count = SCALAR_FIELDS;
    scalars->excess = field_at_centers(domain_zeros(d, pool));
    const int64_t rows = (int64_t)d->grid.n[1] * d->grid.n[2];
    for (int n = 0; n < 2; n++)
        scalars->spans[n] = pool_keep(d->e, pool, array_new(d->e, rows, sizeof(RowSpan))).view;
    for (int n = 0; n < scalars->count; n++) {
        CarriedScalar *q = &scalars->items[n];
        *q = (CarriedScalar){.name = field_names[n],
                             .index = n,
                             .diffusivity = scene->fluid.diffusivity[n],
                             .decay = scene->fluid.decay[n],
                             .buoyancy = scene->fluid.buoyancy[n],
                             .boundary = boundary_of_scalar(d, pool, n, velocity_interior(u))};
        if (scene_sets(scene, n))
            scalar_activate(d, pool, q);
    }
}

double scalars_storage(const Scene *scene, const WispGrid *grid) {
    int fields = 1;
    for (int n = 0; n < SCALAR_FIELDS; n++)
        fields += scene_sets(scene, n);
    return fields * field_storage(grid->cells, grid->dimensions);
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
    return (ScalarArgs){d->grid,
                        o->cut_cells,
                        o->near,
                        field_interior(&q->field),
                        excess,
                        .buoyancy = (Real)q->buoyancy,
                        (Real)scalars_shown_excess(d)};
}

static Box box_of_support(Support s) {
    if (s.high.i < 0)
        return box_of(0, 0, 0);
    return (Box){{s.low.i, s.low.j, s.low.k}, {s.high.i + 1, s.high.j + 1, s.high.k + 1}};
}

static void start_survey(const Domain *d, const Obstacles *o, const CarriedScalar *q,
                         Scalar result) {
    const ScalarArgs args = scalar_args(d, o, (View){0}, q);
    const Box cells = domain_cells_near(d, q->support, 1), read = domain_grow(d, cells, 1);
    if (q->buoyancy != 0)
        domain_exchange(d, args.q, (Halo){1, .skipped_axes = ~(1 << 1), .within = &read});
    DOMAIN_REDUCE(d, result, scalar_take_survey, cells, &args);
}

static void finish_survey(const Domain *d, CarriedScalar *q, const ScalarValue *result) {
    Survey survey;
    memcpy(&survey, result, sizeof survey);
    q->is_surveyed = true;
    q->support = engine_ok(d->e) ? box_of_support(survey.support) : box_of(0, 0, 0);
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
    ScalarArgs args = scalar_args(d, o, field_interior(&scalars->excess), &scalars->items[index]);
    args.to = to;
    if (scalars->items[index].is_active)
        DOMAIN_LAUNCH(d, scalar_per_open_volume, grid_cells(&d->grid), &args);
    else
        domain_clear(d, to);
    return to;
}

void scalars_absorb_excess(const Domain *d, const Obstacles *o, ScalarList *scalars) {
    FOR_ACTIVE_SCALARS (q, scalars)
        scalar_output(d, o, scalars, q->index, scalar_write(q, q->support));
    domain_clear(d, field_write(&scalars->excess));
}

double scalar_integral(const Domain *d, const Obstacles *o, const ScalarList *scalars, int index) {
    const CarriedScalar *q = &scalars->items[index];
    if (!q->is_active)
        return 0;
    ScalarArgs args = scalar_args(d, o, field_interior(&scalars->excess), q);
    DOMAIN_REDUCE(d, d->result, scalar_content, q->support, &args);
    return scalar_read(d->e, d->result) * pow(d->h, grid_dimensions(&d->grid));
}

static void serialize_support(const Domain *d, CarriedScalar *q, Serializer *s) {
    const ShortText name = serializer_path("transport/support", q->name);
    double ends[2][3];
    for (int axis = 0; axis < 3; axis++) {
        ends[0][axis] = q->support.low[axis];
        ends[1][axis] = q->support.high[axis];
    }
    if (serializer_has(s, name.text))
        serialize_doubles(s, name.text, (double *)ends, 6);
    for (int axis = 0; axis < 3; axis++) {
        q->support.low[axis] = (int)fmin(fmax(ends[0][axis], 0), d->grid.n[axis]);
        q->support.high[axis] = (int)fmin(fmax(ends[1][axis], 0), d->grid.n[axis]);
    }
}

/* The first release stored no excess and no supports. They stay zero and the whole grid. */
void scalars_serialize(const Domain *d, Pool *pool, ScalarList *scalars, Serializer *s) {
    FOR_SCALARS (q, scalars) {
        const ShortText name = serializer_path("flow", q->name);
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
        serialize_support(d, q, s);
    }
    if (serializer_has(s, "transport/excess"))
        serialize_field(s, "transport/excess", &d->grid, field_write(&scalars->excess));
}
