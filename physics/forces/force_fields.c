#include "physics/forces/force_fields.h"

#include "physics/evaluate.h"
#include "physics/forces/force_fields_kernels.h"
#include "physics/forces/formula_field.h"
#include "physics/noise_layers.h"

static bool is_bounded(const Force *force) {
    return force->shape.kind != SCENE_UNSET;
}

static void place_bound(const Domain *d, ForceBound *bound, double t) {
    domain_clear(d, field_write(&bound->shares));
    bound->cells = coverage_at(d, &bound->body, t, AT_CENTERS, field_write(&bound->shares)).box;
}

ForceFields force_fields_create(const Domain *d, Pool *pool) {
    const int count = d->scene->forces.count;
    if (count == 0)
        return (ForceFields){0};
    const ForceFields all = {pool_host(d->e, pool, count * (int64_t)sizeof(ForceBound), NULL),
                             domain_zero_velocity(d, pool)};
    for (int n = 0; n < count && domain_ok(d); n++) {
        if (!is_bounded(scene_force(d->scene, n)))
            continue;
        all.bounds[n].body = body_create_fine(d, pool, &scene_force(d->scene, n)->shape);
        all.bounds[n].shares = field_at_centers(domain_zeros(d, pool));
        if (domain_ok(d))
            place_bound(d, &all.bounds[n], 0);
    }
    return all;
}

double force_fields_storage(const Scene *scene, const WispGrid *grid) {
    int fields = scene->forces.count > 0 ? grid->dimensions : 0;
    for (int n = 0; n < scene->forces.count; n++)
        fields +=
            is_bounded(scene_force(scene, n)) + 4 * shape_is_baked(&scene_force(scene, n)->shape);
    return fields * field_storage(grid->cells, grid->dimensions);
}

/* The fluid outside the box, which feels the forces that act everywhere alike. */
typedef struct {
    double velocity[3], change[3]; /* the second at the step's first acceleration */
    double decay;
} Outside;

/* One force in one step. */
typedef struct {
    const Domain *d;
    const Force *force;
    Velocity to;
    FieldForceArgs args;
    Box cells;
    OnTime on;
    double middle, dt; /* of the time that it is on, and of the step */
    Outside *outside;  /* NULL if it is bounded */
} Action;

/* Aims the arguments at one component, and returns its faces. */
static Box aim(Action *a, int axis, double gain) {
    a->args.axis = axis;
    a->args.to = a->to.along[axis];
    a->args.gain = (Real)gain;
    return box_intersection(box_with_faces(a->cells, axis), domain_points(a->d, axis));
}

/* Over the whole step. */
static double mean_of(const Action *a, Quantity q) {
    return quantity_integral(a->d, q, a->on.start, a->on.seconds) / a->dt;
}

static void add_turbulence(Action *a) {
    const Domain *d = a->d;
    const NoisePattern *pattern = &a->force->turbulence;
    noise_layers_at(d, pattern, a->middle, noise_weight_of_curl(d, pattern->size / d->h),
                    a->args.layers);
    for (int axis = 0; axis < 3; axis++)
        a->args.vectors.along[axis] = scratch_acquire(d->scratch, "potential of the turbulence");
    const Box nodes = box_intersection(domain_grow(d, a->cells, 1), domain_nodes(d));
    LAUNCH_HEAVY(d->e, force_field_potential, grid_near(&d->grid, nodes, 1), 16, &a->args);
    FOR_AXES (axis, &d->grid) {
        const Box faces = aim(a, axis, mean_of(a, pattern->amount));
        DOMAIN_LAUNCH(d, force_field_curl, faces, &a->args);
    }
    for (int axis = 0; axis < 3; axis++)
        scratch_release(d->scratch, a->args.vectors.along[axis]);
}

static void relax(Action *a, Velocity decays, Vec3 wind, Quantity rate, double quadratic) {
    const Domain *d = a->d;
    a->args.point = wind;
    a->args.decay = (Real)(fmax(mean_of(a, rate), 0) * a->dt);
    a->args.quadratic = (Real)(fmax(quadratic, 0) * a->dt);
    FOR_AXES (axis, &d->grid) {
        const Box faces = aim(a, axis, 1 / a->dt);
        a->args.decays = decays.along[axis];
        DOMAIN_LAUNCH(d, force_field_relax, faces, &a->args);
    }
    if (!a->outside)
        return;
    const Vec3 relative = vec3_minus(vec3_from(a->outside->velocity), wind);
    const Real decay = a->args.decay + log_of_one_plus(a->args.quadratic * vec3_length(relative));
    a->outside->decay += (double)decay;
    FOR_AXES (axis, &d->grid)
        a->outside->change[axis] -= (double)(decay * vec3_along(relative, axis));
}

static void add_vortex(Action *a) {
    const Domain *d = a->d;
    const double *k = a->force->vortex.axis;
    double center[3] = {0}, cells[3];
    FOR_AXES (axis, &d->grid)
        center[axis] =
            quantity_at_time(d, quantity_along(&a->force->vortex.center, axis), a->middle);
    for (int axis = 0; axis < 3; axis++)
        cells[axis] = domain_to_cells(d, center, axis);
    a->args.point = vec3_from(cells);
    a->args.direction = vec3_scaled(vec3_from(k), (Real)(1 / hypot(hypot(k[0], k[1]), k[2])));
    FOR_AXES (axis, &d->grid) {
        const Box faces = aim(a, axis, mean_of(a, a->force->vortex.strength));
        DOMAIN_LAUNCH(d, force_field_vortex, faces, &a->args);
    }
}

static void add_formula(Action *a, int axis) {
    const Domain *d = a->d;
    Quantity q = quantity_along(&a->force->acceleration, axis);
    const bool varies = q.formula && q.formula->uses_space;
    if (!quantity_is_nonzero(q))
        return;
    if (!varies)
        q = (Quantity){.value = mean_of(a, q)};
    if (!varies && a->outside)
        a->outside->change[axis] += q.value * a->dt;
    const Box faces = aim(a, axis, varies ? a->on.seconds / a->dt : 1);
    a->args.values = formula_field(d, q, axis, faces, a->middle);
    DOMAIN_REDUCE(d, d->result, force_field_values, faces, &a->args);
    scratch_release(d->scratch, a->args.values);
    if (varies && !(scalar_read(d->e, d->result) <= HUGE_NUMBER) && domain_ok(d))
        error_set(d->fault, WISP_BAD_INPUT,
                  "%s: '%.200s' is not finite somewhere in the box at t = %g", q.formula->place,
                  q.formula->text, a->middle);
}

static bool has_wind(const Force *f) {
    return quantity_is_set(quantity_along(&f->wind.velocity, 0));
}

static bool has_drag(const Force *f) {
    return quantity_is_nonzero(f->drag.rate) || quantity_is_nonzero(f->drag.quadratic);
}

/* It has no cells while the force is off. */
static Action action_of(const Domain *d, ForceFields *all, int index, Outside *outside, double t,
                        double dt) {
    const Force *force = scene_force(d->scene, index);
    const OnTime on = on_time(force->start, force->stop, t, dt);
    Action a = {d,
                force,
                all->acceleration,
                {d->grid, .shares = all->acceleration.along[0]},
                on.seconds > 0 ? grid_cells(&d->grid) : box_of(0, 0, 0),
                on,
                on.start + on.seconds / 2,
                dt,
                outside};
    if (on.seconds > 0 && is_bounded(force)) {
        ForceBound *bound = &all->bounds[index];
        if (shape_moves(&force->shape))
            place_bound(d, bound, a.middle);
        a.args.is_bounded = true;
        a.args.shares = field_read(d, &bound->shares, GHOSTS_FOR_DIFFUSION);
        a.cells = domain_cells_near(d, bound->cells, 0);
        a.outside = NULL;
    }
    return a;
}

static void push(Action a) {
    if (box_points(a.cells) == 0)
        return;
    FOR_AXES (axis, &a.d->grid)
        add_formula(&a, axis);
    if (quantity_is_nonzero(a.force->turbulence.amount))
        add_turbulence(&a);
    if (quantity_is_nonzero(a.force->vortex.strength))
        add_vortex(&a);
}

static void pull(Action a, Velocity u, Velocity decays) {
    const Force *f = a.force;
    a.args.vectors = u;
    if (box_points(a.cells) > 0 && has_wind(f))
        relax(&a, decays, vector_at_time(a.d, &f->wind.velocity, a.middle), f->wind.rate, 0);
    if (box_points(a.cells) > 0 && has_drag(f))
        relax(&a, decays, vec3_of(0, 0, 0), f->drag.rate, mean_of(&a, f->drag.quadratic));
}

/* Winds and drags, which also damp what the other forces do within the step. */
static void pull_all(const Domain *d, ForceFields *all, VectorField *u, Outside *outside, double t,
                     double dt) {
    Velocity decays = {0};
    FOR_AXES (axis, &d->grid) {
        decays.along[axis] = scratch_acquire(d->scratch, "decay by drag");
        domain_clear(d, decays.along[axis]);
    }
    for (int n = 0; n < d->scene->forces.count; n++)
        if (has_wind(scene_force(d->scene, n)) || has_drag(scene_force(d->scene, n)))
            pull(action_of(d, all, n, outside, t, dt), velocity_read(d, u, GHOSTS_FOR_ADVECTION),
                 decays);
    FOR_AXES (axis, &d->grid) {
        const FieldForceArgs args = {d->grid, .to = all->acceleration.along[axis],
                                     .decays = decays.along[axis]};
        DOMAIN_LAUNCH(d, force_field_integrate, domain_points(d, axis), &args);
        scratch_release(d->scratch, decays.along[axis]);
    }
}

void force_fields_update(const Domain *d, ForceFields *all, VectorField *u, double impulse[3],
                         double t, double dt) {
    Outside outside = {0};
    bool pulls = false;
    FOR_AXES (axis, &d->grid) {
        domain_clear(d, all->acceleration.along[axis]);
        outside.velocity[axis] = d->scene->initial.velocity.value[axis] + impulse[axis];
    }
    for (int n = 0; n < d->scene->forces.count; n++) {
        push(action_of(d, all, n, &outside, t, dt));
        pulls |= has_wind(scene_force(d->scene, n)) || has_drag(scene_force(d->scene, n));
    }
    if (pulls)
        pull_all(d, all, u, &outside, t, dt);
    FOR_AXES (axis, &d->grid)
        impulse[axis] += outside.change[axis] * (double)mean_of_decay((Real)outside.decay);
}

double force_fields_greatest_speed(const Domain *d, double t, double span) {
    double greatest = 0;
    for (int n = 0; n < d->scene->forces.count; n++) {
        const Force *f = scene_force(d->scene, n);
        const OnTime on = on_time(f->start, f->stop, t, span);
        const double decay =
            on.seconds > 0 ? quantity_integral(d, f->wind.rate, on.start, on.seconds) : 0;
        if (decay > 0)
            greatest =
                fmax(greatest, fmin(decay, 1) * vector_length_at_time(d, &f->wind.velocity,
                                                                      on.start + on.seconds / 2));
    }
    return greatest;
}

/* The second largest of a lattice of samples, since one may have met a pole. Those that are not
 * finite are left out. */
static double sampled_greatest(const Domain *d, Quantity q, double t) {
    enum { SIDE = 6 };
    if (!q.formula || !q.formula->uses_space)
        return fabs(quantity_at_time(d, q, t));
    double first = 0, second = 0;
    FOR_POINTS (at, box_of(SIDE, SIDE, d->grid.is_2d ? 1 : SIDE)) {
        double cells[3], x[3];
        for (int axis = 0; axis < 3; axis++)
            cells[axis] = (point_along(at, axis) + M_1_PI) / SIDE * d->grid.n[axis];
        domain_to_metres(d, cells, x);
        const double size = fabs(q.formula->evaluate(q.formula, x, t));
        if (!isfinite(size))
            continue;
        second = fmax(second, fmin(first, size));
        first = fmax(first, size);
    }
    return second;
}

double force_fields_greatest_acceleration(const Domain *d, double t, double span) {
    double sum = 0;
    for (int n = 0; n < d->scene->forces.count; n++) {
        const Force *f = scene_force(d->scene, n);
        const OnTime on = on_time(f->start, f->stop, t, span);
        const double middle = on.start + on.seconds / 2;
        if (on.seconds == 0)
            continue;
        double formula = 0;
        FOR_AXES (axis, &d->grid)
            formula =
                hypot(formula, sampled_greatest(d, quantity_along(&f->acceleration, axis), middle));
        sum += formula + 2 * fabs(quantity_at_time(d, f->turbulence.amount, middle)) +
               fabs(quantity_at_time(d, f->vortex.strength, middle));
    }
    return sum;
}
