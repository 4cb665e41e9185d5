#include "physics/time_formulas.h"

#include "physics/boundary/patches.h"
#include "physics/evaluate.h"

/* `like` has all but the formula. While `items` is NULL, these only count. */
static void add(TimeFormulas *all, Quantity q, TimeFormula like) {
    if (!quantity_depends_on_time(q))
        return;
    like.q = q;
    if (all->items)
        all->items[all->count] = like;
    all->count++;
}

static void add_vector(TimeFormulas *all, const VectorQuantity *v, TimeFormula like) {
    for (int axis = 0; axis < 3; axis++)
        add(all, quantity_along(v, axis), like);
}

static void add_scalars(TimeFormulas *all, const Scene *scene, const Quantity *values,
                        TimeFormula like) {
    FOR_SCENE_SCALARS (n, scene) {
        like.ambient = scene_ambient(scene, n);
        add(all, values[n], like);
    }
}

static void add_motion(TimeFormulas *all, const Shape *shape) {
    add_vector(all, &shape->offset, (TimeFormula){.is_position = true});
    add(all, shape->rotate.degrees, (TimeFormula){.is_position = true});
}

static void add_part(TimeFormulas *all, const Scene *scene, int side, int part) {
    const Side *own = side_part(scene_side(scene, side), part);
    const TimeFormula there = {.side = side, .part = part};
    add_vector(all, &own->velocity, there);
    add_scalars(all, scene, own->scalar, there);
    add(all, own->heat_flux, there);
}

/* An emitter integrates its rate and its release along its path by itself. */
static void add_all(TimeFormulas *all, const Scene *scene) {
    add_vector(all, &scene->fluid.force, (TimeFormula){0});
    FOR_SCENE_SIDES (side, scene)
        FOR_PARTS_OF_SIDE (part, scene_side(scene, side))
            add_part(all, scene, side, part);
    for (int n = 0; n < scene->obstacles.count; n++) {
        const Obstacle *obstacle = scene_obstacle(scene, n);
        add_motion(all, &obstacle->shape);
        add(all, obstacle->heat_flux, (TimeFormula){0});
        add_scalars(all, scene, obstacle->scalar, (TimeFormula){0});
    }
    for (int n = 0; n < scene->forces.count; n++)
        add_vector(all, &scene_force(scene, n)->wind.velocity, (TimeFormula){0});
    for (int n = 0; n < scene->emitters.count; n++) {
        add(all, scene_emitter(scene, n)->normal_speed, (TimeFormula){0});
        add_vector(all, &scene_emitter(scene, n)->velocity, (TimeFormula){0});
        add_scalars(all, scene, scene_emitter(scene, n)->scalar, (TimeFormula){0});
    }
}

TimeFormulas time_formulas_create(const Domain *d, Pool *pool) {
    TimeFormulas counted = {0};
    add_all(&counted, d->scene);
    TimeFormulas all = {.items =
                            pool_host(d->e, pool, counted.count * (int64_t)sizeof *all.items, NULL),
                        .frame = -1};
    if (all.items)
        add_all(&all, d->scene);
    return all;
}

/* The mean over points of a side, which lie on a lattice with no two in one row. */
static double side_mean(const Domain *d, const TimeFormula *f, double t) {
    enum { POINTS = 34, STRIDE = 13 };
    const int axis = f->side / 2, first = axis == 0 ? 1 : 0, second = axis == 2 ? 1 : 2;
    const Box part = part_cells(d, f->side, f->part);
    double sum = 0, cells[3], x[3];
    for (int n = 0; n < POINTS; n++) {
        cells[axis] = f->side % 2 * d->grid.n[axis];
        cells[first] = part.low[first] + (n + 0.5) / POINTS * box_length(part, first);
        cells[second] =
            part.low[second] + (n * STRIDE % POINTS + 0.5) / POINTS * box_length(part, second);
        domain_to_metres(d, cells, x);
        sum += quantity_at(d, f->q, x, t);
    }
    return sum / POINTS;
}

/* It looks ahead of the run, so a value that is not finite is no fault here. It counts as 0. */
static double signal_at(const Domain *d, const TimeFormula *f, double t) {
    Domain tolerant = *d;
    WispError ignored;
    ignored.status = WISP_OK;
    tolerant.fault = &ignored;
    return f->is_position             ? quantity_derivative(&tolerant, f->q, t)
           : f->q.formula->uses_space ? side_mean(&tolerant, f, t) - f->ambient
                                      : quantity_at_time(&tolerant, f->q, t) - f->ambient;
}

static void measure(const Domain *d, TimeFormula *f, double start, double frame) {
    enum { WIDE_SAMPLES = 32 };
    const int samples = samples_in(d, 2 * frame);
    f->peak = f->integral = 0;
    for (int n = 0; n <= samples; n++) {
        const double size = fabs(signal_at(d, f, start + 2 * frame * n / samples));
        f->peak = fmax(f->peak, size);
        f->integral += size * 2 * frame / samples;
    }
    for (int n = -WIDE_SAMPLES / 2; n < WIDE_SAMPLES / 2; n++)
        f->peak = fmax(f->peak, fabs(signal_at(d, f, fmax(start + M_SQRT2 * n * frame, 0))));
    f->integral = fmax(f->integral, 1e-3 * f->peak * frame); /* a far tail needs no resolving */
}

/* It may stray from its chord by 1% of its peak, if that changes its integral little; and by
 * anything that changes the integral very little, as at a jump. The ends keep clear of a jump that
 * is exactly at one of them. */
static bool is_straight(const Domain *d, const TimeFormula *f, double t, double dt) {
    const double allowed =
        fmin(fmax(0.01 * f->peak, 1e-3 * f->integral / dt), 4e-3 * f->integral / dt);
    const double inset = 1e-6 * dt, start = t + inset, span = dt - 2 * inset;
    const double first = signal_at(d, f, start), last = signal_at(d, f, start + span);
    const int samples = int_max(samples_in(d, dt), 4);
    for (int n = 1; n < samples && f->peak > 0; n++) {
        const double share = (double)n / samples;
        if (fabs(signal_at(d, f, start + share * span) - (first + share * (last - first))) >
            allowed)
            return false;
    }
    return true;
}

static double longest_straight(const Domain *d, const TimeFormula *f, double t, double span) {
    const double shortest = 1e-5 / d->scene->time.fps;
    double good = span;
    while (good > shortest && !is_straight(d, f, t, good))
        good /= 2;
    double bad = fmin(2 * good, span);
    for (int n = 0; n < 8 && good < span; n++) {
        const double between = (good + bad) / 2;
        *(is_straight(d, f, t, between) ? &good : &bad) = between;
    }
    return good;
}

double time_formulas_resolve(const Domain *d, TimeFormulas *all, double t, double span) {
    const int64_t frame = (int64_t)floor(t * d->scene->time.fps + 1e-7);
    for (int n = 0; n < all->count; n++) {
        if (frame != all->frame)
            measure(d, &all->items[n], scene_frame_time(d->scene, frame), 1 / d->scene->time.fps);
        span = longest_straight(d, &all->items[n], t, span);
    }
    all->frame = frame;
    return span;
}
