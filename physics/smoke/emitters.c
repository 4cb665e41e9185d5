#include "physics/smoke/emitters.h"

#include "physics/evaluate.h"
#include "physics/noise_layers.h"
#include "physics/smoke/emitters_kernels.h"
#include "physics/smoke/nozzle.h"

static bool gives_scalars(const Scene *scene, const Emitter *emitter) {
    bool gives = false;
    FOR_SCENE_SCALARS (n, scene)
        gives |= quantity_is_set(emitter->scalar[n]) || emitter_adds(emitter, n);
    return gives;
}

static bool releases(const Scene *scene, const Emitter *emitter) {
    bool any = false;
    FOR_SCENE_SCALARS (n, scene)
        any |= quantity_is_nonzero(emitter->release[n]);
    return any;
}

static bool stores_coverage(const Scene *scene, const Emitter *emitter, int location) {
    return scene->model == MODEL_SMOKE && !shape_moves(&emitter->shape) &&
           (location == AT_CENTERS ? gives_scalars(scene, emitter)
                                   : emitter_is_fan(emitter) && location < scene->grid.dimensions);
}

/* Velocity lies on the faces. */
static Body acting_body(const Domain *d, const Emitters *all, int index, int location) {
    const bool is_nozzle = location != AT_CENTERS && index < d->scene->emitters.count;
    return is_nozzle ? nozzle_of(d, emitters_at(all, index), all->bodies[index])
                     : all->bodies[index];
}

Emitters emitters_create(const Domain *d, Pool *pool) {
    const int count = d->scene->emitters.count;
    Emitters all = {d->scene,
                    .bodies = pool_host(d->e, pool, (count + 1) * (int64_t)sizeof(Body), NULL)};
    all.coverages = pool_host(d->e, pool, count * (int64_t)sizeof *all.coverages, NULL);
    all.fan_ends = pool_host(d->e, pool, (count + 1) * (int64_t)sizeof *all.fan_ends, NULL);
    for (int n = 0; n <= count && domain_ok(d); n++)
        all.fan_ends[n].blocked_axis = FAN_IS_FREE;
    for (int n = 0; n < count && domain_ok(d); n++) {
        const Shape *shape = &scene_emitter(d->scene, n)->shape;
        all.bodies[n] = d->scene->model == MODEL_SMOKE ? body_create_fine(d, pool, shape)
                                                       : body_create(d, pool, shape);
        if (releases(d->scene,
                     scene_emitter(d->scene, n))) /* a point source must cover something */
            body_widen(d, &all.bodies[n], 1.0 / 8);
        for (int location = 0; location < LOCATIONS && domain_ok(d); location++)
            if (stores_coverage(d->scene, scene_emitter(d->scene, n), location)) {
                const Body body = acting_body(d, &all, n, location);
                all.coverages[n][location] = coverage_create(d, pool, &body, location);
            }
    }
    return all;
}

double emitters_storage(const Scene *scene, const WispGrid *grid) {
    double reals = 0;
    for (int n = 0; n < scene->emitters.count; n++) {
        const Shape *shape = &scene_emitter(scene, n)->shape;
        reals += shape_is_baked(shape) * 2 * 4.0 * MAX_FINE_SAMPLES; /* with their margins */
        for (int location = 0; location < LOCATIONS; location++)
            if (stores_coverage(scene, scene_emitter(scene, n), location))
                reals += coverage_storage(shape, grid, scene);
    }
    return reals;
}

Coverage emitter_coverage(const Domain *d, const Emitters *all, int index, double t, int location,
                          View scratch) {
    if (index < d->scene->emitters.count &&
        stores_coverage(d->scene, emitters_at(all, index), location))
        return all->coverages[index][location];
    const Body body = acting_body(d, all, index, location);
    return coverage_at(d, &body, t, location, scratch);
}

static OnTime time_on(const Emitter *emitter, double t, double dt) {
    return on_time(emitter->start, emitter->stop, t, dt);
}

/* An emitter gives a dye as it gives the density, times what its colour lacks. */
static int given_as(const Domain *d, const CarriedScalar *q) {
    return scalar_is_dye(d->scene, q->index) ? WISP_DENSITY : q->index;
}

static double share_given(const Domain *d, const Emitter *emitter, const CarriedScalar *q,
                          double t) {
    if (!scalar_is_dye(d->scene, q->index))
        return 1;
    const Quantity color = quantity_along(&emitter->color, q->index - d->scene->scalars.dyes);
    return quantity_is_set(color) ? 1 - fmin(fmax(quantity_at_time(d, color, t), 0), 1) : 0;
}

static double added_by_rate(const Domain *d, const Emitter *emitter, const CarriedScalar *q,
                            OnTime on) {
    return given_as(d, q) != WISP_DENSITY
               ? 0
               : share_given(d, emitter, q, on.start + on.seconds / 2) *
                     quantity_integral(d, emitter->rate, on.start, on.seconds);
}

/* One emitter on its path. */
typedef struct {
    const Domain *d;
    const Emitters *all;
    int index;
    const Obstacles *o;
    ScalarList *scalars;
    Box cells;
} Emission;

static void visit_emitters(Emission *e, double t, double dt, PathVisitor *visit) {
    for (e->index = 0; e->index < emitters_count(e->all); e->index++) {
        const Emitter *emitter = emitters_at(e->all, e->index);
        const OnTime on = time_on(emitter, t, dt);
        if (on.seconds > 0 && gives_scalars(e->d->scene, emitter))
            visit_path(e->d, &e->all->bodies[e->index], on.start, on.seconds, visit, e);
    }
}

static double held_value(const Domain *d, const Emitter *emitter, const CarriedScalar *q,
                         double t) {
    const Quantity held = emitter->scalar[given_as(d, q)];
    return quantity_is_set(held)
               ? share_given(d, emitter, q, t) * quantity_at_time(d, held, t) - q->ambient
               : 0;
}

/* As a value in one cell. */
static double released(const Domain *d, const Emitter *emitter, const CarriedScalar *q, OnTime on) {
    return share_given(d, emitter, q, on.start + on.seconds / 2) *
           quantity_integral(d, emitter->release[given_as(d, q)], on.start, on.seconds) /
           domain_cell_volume(d);
}

/* Puts the factor by which its noise multiplies what it gives into a scratch field, and returns its
 * bound. */
static double make_noise(const Domain *d, const Emitter *emitter, Box cells, double t,
                         EmitArgs *args) {
    if (!quantity_is_nonzero(emitter->noise.amount))
        return 1;
    EmitNoiseArgs noise = {d->grid, scratch_acquire(d->scratch, "emitter's noise"),
                           .amount = (Real)quantity_at_time(d, emitter->noise.amount, t)};
    noise_layers_at(d, &emitter->noise, t, 1.7, noise.layers);
    LAUNCH_HEAVY(d->e, emit_noise, grid_own(&d->grid, cells), 16, &noise);
    args->has_noise = true;
    args->noise = noise.to;
    return 1 + fabs((double)noise.amount);
}

static void sum_covered_volume(const Emission *e, Box cells, const EmitArgs *args) {
    const Domain *d = e->d;
    const Obstacles *o = e->all->coarse_obstacles;
    if (o && o->cut_cells.present) {
        const EmitOnDetailArgs on_detail = {*args, *e->all->coarse_grid, o->cut_cells.volume,
                                            d->scene->output.detail.factor / 2};
        DOMAIN_REDUCE(d, args->covered, emit_covered_volume_on_detail, cells, &on_detail);
    } else {
        DOMAIN_REDUCE(d, args->covered, emit_covered_volume, cells, args);
    }
}

static void emit(void *self, double t, double dt) {
    const Emission *e = self;
    const Domain *d = e->d;
    const Emitter *emitter = emitters_at(e->all, e->index);
    const View scratch = scratch_acquire(d->scratch, "coverage");
    const Coverage coverage =
        emitter_coverage(d, e->all, e->index, t + dt / 2, AT_CENTERS, scratch);
    EmitArgs args = {d->grid,
                     e->o->cut_cells,
                     coverage.shares,
                     .excess = field_interior(&e->scalars->excess),
                     .covered = d->result,
                     .noise = scratch};
    const double peak = make_noise(d, emitter, coverage.box, t + dt / 2, &args);
    if (releases(d->scene, emitter))
        sum_covered_volume(e, coverage.box, &args);
    FOR_ACTIVE_SCALARS (q, e->scalars) {
        const double held = held_value(d, emitter, q, t + dt / 2);
        args.holds = quantity_is_set(emitter->scalar[given_as(d, q)]);
        args.added = (Real)added_by_rate(d, emitter, q, (OnTime){t, dt});
        args.released = (Real)released(d, emitter, q, (OnTime){t, dt});
        if (!args.holds && args.added == 0 && args.released == 0)
            continue;
        q->range.low = args.holds ? fmin(q->range.low, fmin(held, peak * held)) : q->range.low;
        q->range.high = args.holds ? fmax(q->range.high, fmax(held, peak * held)) : q->range.high;
        args.q = scalar_write(q, coverage.box);
        args.held = (Real)held;
        args.low = (Real)q->range.low;
        args.high = (Real)q->range.high;
        if (!q->budget && args.released == 0) {
            DOMAIN_LAUNCH(d, emit_scalar, coverage.box, &args);
            continue;
        }
        const Scalar sum = q->budget ? scalar_budget_slot(d, e->scalars, q, BUDGET_EMITTERS)
                                     : scalar_after(d->result, 1);
        DOMAIN_REDUCE(d, sum, emit_and_sum, coverage.box, &args);
    }
    if (args.has_noise)
        scratch_release(d->scratch, args.noise);
    scratch_release(d->scratch, scratch);
}

void emit_scalars(const Domain *d, const Obstacles *o, const Emitters *all, ScalarList *scalars,
                  double t, double dt) {
    visit_emitters(&(Emission){d, all, .o = o, .scalars = scalars}, t, dt, emit);
}

static void add_cells(void *self, double t, double dt) {
    Emission *e = self;
    e->cells =
        box_union(e->cells, coverage_box(e->d, &e->all->bodies[e->index], t + dt / 2, AT_CENTERS));
}

Box emitters_cells(const Domain *d, const Emitters *all, double t, double dt) {
    Emission e = {.d = d, .all = all};
    visit_emitters(&e, t, dt, add_cells);
    return e.cells;
}

void emitters_blow(const Domain *d, const Obstacles *o, const Emitters *all, VolumeSource *source,
                   double *volumes, double t, double dt) {
    for (int n = 0; n < d->scene->emitters.count; n++) {
        const Emitter *emitter = emitters_at(all, n);
        const OnTime on = time_on(emitter, t, dt);
        if (on.seconds == 0 || !quantity_is_nonzero(emitter->normal_speed))
            continue;
        GridShape now = body_at(d, &all->bodies[n], on.start + on.seconds);
        now.hollow = 0;
        const Images images = body_images(d, &all->bodies[n], &now, 1);
        FOR_IMAGES (image, images) {
            const Box cells =
                box_intersection(body_box(d, &all->bodies[n], image, 2), grid_cells(&d->grid));
            const Bounds b = body_bounds_now(&all->bodies[n], image);
            const BlowArgs args = {
                d->grid,
                o->cut_cells,
                *image,
                bounds_corner(&b, 0),
                bounds_corner(&b, 7),
                volume_source_write(source, cells),
                (Real)(quantity_integral(d, emitter->normal_speed, on.start, on.seconds) / dt)};
            DOMAIN_REDUCE(d, d->result, emit_volume, cells, &args);
            if (volumes)
                volumes[BUDGET_EMITTERS] += scalar_read(d->e, d->result) * domain_face_area(d) * dt;
        }
    }
}

static double speed_at(const Domain *d, const Emitters *all, int index, double t) {
    const Emitter *emitter = emitters_at(all, index);
    double speed = vector_length_at_time(d, &emitter->velocity, t) +
                   fabs(quantity_at_time(d, emitter->normal_speed, t));
    if (fabs(emitter->inherit) > 0) {
        const GridShape now = body_at(d, &all->bodies[index], t);
        speed += fabs(emitter->inherit) * body_speed(d, &all->bodies[index], &now);
    }
    return speed;
}

/* These two evaluate a formula at the start, in the middle and at the end of the time that it is
 * on. */
double emitters_greatest_speed(const Domain *d, const Emitters *all, double t, double dt) {
    double greatest = 0;
    for (int n = 0; n < emitters_count(all); n++) {
        const Emitter *emitter = emitters_at(all, n);
        const OnTime on = time_on(emitter, t, dt);
        for (int halves = 0; on.seconds > 0 && halves < 3; halves++)
            greatest = fmax(greatest, speed_at(d, all, n, on.start + halves * on.seconds / 2));
    }
    return greatest;
}

/* Roughly, those that a release is spread over. */
static double least_cells(const Domain *d, const Body *body, double t) {
    const Box box = coverage_box(d, body, t, AT_CENTERS);
    double cells = 0.5;
    FOR_AXES (axis, &d->grid)
        cells *= fmax(box_length(box, axis) - 3, 1);
    return cells;
}

double emitters_greatest_value(const Domain *d, const Emitters *all, const CarriedScalar *q,
                               double t, double dt) {
    double greatest = 0;
    for (int n = 0; q->is_active && n < emitters_count(all); n++) {
        const Emitter *emitter = emitters_at(all, n);
        const OnTime on = time_on(emitter, t, dt);
        if (on.seconds == 0)
            continue;
        for (int halves = 0; halves < 3; halves++)
            greatest =
                fmax(greatest, fabs(held_value(d, emitter, q, on.start + halves * on.seconds / 2)));
        greatest += fabs(added_by_rate(d, emitter, q, on));
        if (quantity_is_nonzero(emitter->release[q->index]))
            greatest += fabs(released(d, emitter, q, on)) / least_cells(d, &all->bodies[n], t);
    }
    return greatest;
}
