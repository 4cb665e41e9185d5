#include "physics/particles/particles.h"

#include "engine/vector.h"
#include "engine/visitors.h"
#include "physics/diagnostics/diagnostics.h"
#include "physics/particles/particles_kernels.h"

static bool lets_out(const Domain *d, int axis, int end) {
    return d->sides[axis][end] == SIDE_OPEN || d->sides[axis][end] == SIDE_INFLOW;
}

static TracerArgs tracer_args(const Domain *d, const Obstacles *o, const Particles *p) {
    const double lifetime = d->scene->particles.lifetime;
    TracerArgs args = {obstacles_walls(d, o),
                       .life = p->life.view,
                       .anchor = p->anchor,
                       .seed = (Uint64)d->scene->particles.seed,
                       .count = p->count,
                       .stride = 1,
                       .first_slot = p->slots.before[0],
                       .slots = (int)p->life.count,
                       .lifetime = isnan(lifetime) ? REAL_MAX : (Real)lifetime};
    for (int axis = 0; axis < 3; axis++)
        args.position[axis] = p->position[axis].view;
    FOR_AXES (axis, &d->grid) {
        const Real n = (Real)d->grid.n[axis];
        args.low = vec3_with(args.low, axis, lets_out(d, axis, 0) ? -1 : 0);
        args.high = vec3_with(args.high, axis, lets_out(d, axis, 1) ? n + 1 : n);
    }
    return args;
}

/* Those of this rank's share that have ever been released. */
static Box in_use(const Particles *p) {
    const Box all = box_of(p->serial < p->count ? (int)p->serial : p->count, 1, 1);
    return box_of(box_length(grid_own(&p->slots, all), 0), 1, 1);
}

/* Sets the shape at time t, and the part of the box that is within a cell of it. */
static void set_release_shape(const Domain *d, TracerArgs *args, const Body *body, double t) {
    const GridShape now = body_at(d, body, t);
    const Images images = body_images(d, body, &now, 0);
    const Bounds bounds = body_bounds_now(body, &images.shapes[0]);
    Box box = box_of(0, 0, 0);
    FOR_IMAGES (image, images)
        box = box_union(box, box_intersection(body_box(d, body, image, 1), grid_cells(&d->grid)));
    args->shape = images.shapes[0];
    FOR_AXES (axis, &d->grid)
        args->middle =
            vec3_with(args->middle, axis,
                      body->wraps[axis] ? (Real)((bounds.low.x[axis] + bounds.high.x[axis]) / 2)
                                        : (Real)d->grid.n[axis] / 2);
    args->is_in_box = box_points(box) > 0;
    FOR_AXES (axis, &d->grid) {
        args->corner = vec3_with(args->corner, axis, (Real)box.low[axis]);
        args->extent = vec3_with(args->extent, axis, (Real)box_length(box, axis));
    }
}

static void release(const Domain *d, TracerArgs args, const Body *body, double t, Box serials) {
    set_release_shape(d, &args, body, t);
    LAUNCH(d->e, tracer_release, serials, &args);
}

/* The emitters that are on take turns. */
static void release_from_emitters(const Domain *d, const Emitters *emitters, TracerArgs args,
                                  double t, int count) {
    const Scene *scene = d->scene;
    for (int n = 0, turn = 0; n < scene->emitters.count; n++)
        if (emitter_is_on(scene_emitter(scene, n), t)) {
            release(d, args, &emitters->bodies[n], t,
                    box_of((count - turn++ + args.stride - 1) / args.stride, 1, 1));
            args.serial++;
        }
}

/* The slots form a ring buffer, so a new particle replaces the oldest. */
static void release_at_rate(const Domain *d, const Emitters *emitters, Particles *p,
                            TracerArgs args, double t, double dt) {
    const Scene *scene = d->scene;
    const bool has_region = scene->particles.region.kind != SCENE_UNSET;
    args.stride = has_region;
    for (int n = 0; !has_region && n < scene->emitters.count; n++)
        args.stride += emitter_is_on(scene_emitter(scene, n), t);
    p->due += args.stride > 0 ? scene->particles.rate * dt : 0;
    const int count = (int)fmin(floor(p->due + 1e-6), p->count);
    p->due = fmin(p->due - count, 1);
    args.serial = (Uint64)p->serial;
    p->serial += count;
    if (has_region)
        release(d, args, &p->region, t, box_of(count, 1, 1));
    else
        release_from_emitters(d, emitters, args, t, count);
}

static void refill(const Domain *d, Particles *p, TracerArgs args, double t) {
    args.serial = (Uint64)p->serial;
    args.refills = 1;
    p->serial += p->count;
    release(d, args, &p->region, t, grid_block(&p->slots));
}

/* Releases a few trial particles, and gives the place of one that started, or NaN. */
static Vec3 find_start(const Domain *d, TracerArgs args) {
    enum { TRIALS = 256 };
    Real x[4][TRIALS] = {{0}};
    Array trial = array_zeros(d->e, 4 * TRIALS);
    for (int axis = 0; axis < 3; axis++)
        args.position[axis] = view_from(trial.view, axis * TRIALS);
    args.life = view_from(trial.view, 3 * TRIALS);
    args.count = args.slots = TRIALS;
    args.first_slot = 0;
    LAUNCH(d->e, tracer_release, box_of(TRIALS, 1, 1), &args);
    array_download(d->e, x, trial);
    array_free(d->e, &trial);
    int n = 0;
    while (n < TRIALS - 1 && isnan(x[0][n]))
        n++;
    return vec3_of(x[0][n], x[1][n], x[2][n]);
}

/* Checks that a fixed region has room for a particle. A moving region may get room later, and so
 * may one that a moving obstacle covers. */
static void anchor_region(const Domain *d, const Obstacles *o, Particles *p) {
    if (shape_moves(p->region.shape) || !domain_ok(d))
        return;
    TracerArgs args = tracer_args(d, o, p);
    set_release_shape(d, &args, &p->region, 0);
    args.ignores_movers = 1;
    p->anchor = find_start(d, args);
    if (!isnan(p->anchor.x))
        return;
    args.walls.cut_cells.count = 0;
    const char *cause = isnan(find_start(d, args).x)
                            ? "has no volume inside the box; see domain.size and domain.origin"
                            : "lies wholly inside obstacles; move it into the fluid";
    error_set(d->fault, WISP_BAD_INPUT, "%s: no particle can start, since their region %s",
              d->scene->particles.source_location, cause);
}

/* Only particles within this distance of an obstacle are tested against it. No Runge–Kutta stage
 * goes further than the fastest flow, and no obstacle further than its travel. */
static double collision_reach(const Domain *d, const Obstacles *o, Velocity u, double dt) {
    return 2 + 2 * velocity_speed_bound(d, u) * dt / d->h + obstacles_travel(o);
}

/* Each is moved by the rank whose block it starts in. */
static void move(const Domain *d, const Obstacles *o, const Particles *p, TracerArgs args,
                 double dt) {
    args.reach = o->count > 0 ? (Real)collision_reach(d, o, args.u, dt) : 0;
    const double reach =
        o->count > 0 ? (double)args.reach
                     : deep_halo_reach(d->e, &d->grid, args.u.along, dt / d->h, (double)INFINITY);
    DeepHalo h = deep_halo_open(d->e, &d->grid, reach + 2);
    args.walls.grid = h.grid;
    args.walls.cut_cells.distance = deep_halo_view(&h, o->cut_cells.distance, READ_FAR_FILLED);
    FOR_AXES (axis, &d->grid)
        args.u.along[axis] = deep_halo_view(&h, args.u.along[axis], READ_FAR);
    Visitors v = visitors_of(d->e, &d->grid, p->position, p->previous, in_use(p).high[0]);
    while (visitors_next(&v)) {
        for (int axis = 0; axis < 3; axis++) {
            args.position[axis] = v.position[axis].view;
            args.previous[axis] = v.spare[axis].view;
            if (o->count > 0)
                array_copy(d->e, v.spare[axis], v.position[axis]);
        }
        LAUNCH(d->e, tracer_move, box_of(v.count, 1, 1), &args);
        if (o->count > 0)
            LAUNCH_HEAVY(d->e, tracer_collide, box_of(v.count, 1, 1), 4, &args);
    }
    deep_halo_close(&h);
}

/* In a scratch field, with the ghost cells. */
static View mean_of_fields(const Domain *d, View x, View y) {
    const MeanArgs args = {d->grid, x, y, scratch_acquire(d->scratch, "velocity at mid-step")};
    LAUNCH(d->e, tracer_mean_velocity, domain_ghost_nodes(d), &args);
    return args.to;
}

void particles_step(const Domain *d, const Obstacles *o, const Emitters *emitters, Particles *p,
                    VectorField *u, const Velocity *before, double t, double dt) {
    if (p->count == 0)
        return;
    engine_charge(d->e, WISP_PHASE_PARTICLES);
    TracerArgs args = tracer_args(d, o, p);
    args.u = velocity_read(d, u, GHOSTS_FOR_ADVECTION);
    FOR_AXES (axis, &d->grid)
        if (before)
            args.u.along[axis] = mean_of_fields(d, before->along[axis], args.u.along[axis]);
    args.courant = (Real)(dt / d->h);
    args.dt = (Real)dt;
    move(d, o, p, args, dt);
    FOR_AXES (axis, &d->grid)
        if (before)
            scratch_release(d->scratch, args.u.along[axis]);
    LAUNCH(d->e, tracer_finish_step, in_use(p), &args);
    if (isnan(d->scene->particles.rate))
        refill(d, p, args, t + dt);
    else
        release_at_rate(d, emitters, p, args, t + dt / 2, dt);
}

Particles particles_create(const Domain *d, const Obstacles *o, Pool *pool, bool make_density) {
    Particles p = {.count = d->scene->particles.count, .anchor = vec3_of((Real)NAN, 0, 0)};
    if (p.count == 0)
        return p;
    p.slots = grid_distributed_line(d->e, p.count);
    const int own = box_length(grid_block(&p.slots), 0);
    p.life = pool_zeros(d->e, pool, own);
    for (int axis = 0; axis < 3; axis++) {
        p.position[axis] = pool_zeros(d->e, pool, own);
        array_fill(d->e, p.position[axis], (double)NAN);
        if (o->count > 0)
            p.previous[axis] = pool_zeros(d->e, pool, own);
    }
    if (make_density)
        p.sums =
            pool_keep(d->e, pool, array_new(d->e, box_points(grid_cells(&d->grid)), sizeof(Fixed)));
    if (d->scene->particles.region.kind == SCENE_UNSET || !domain_ok(d))
        return p;
    p.region = body_create(d, pool, &d->scene->particles.region);
    anchor_region(d, o, &p);
    if (isnan(d->scene->particles.rate) && domain_ok(d))
        refill(d, &p, tracer_args(d, o, &p), 0);
    return p;
}

double particles_storage(const Scene *scene, const WispGrid *grid, bool make_density) {
    const double cells = (double)grid->cells[0] * (double)grid->cells[1] * (double)grid->cells[2];
    if (scene->particles.count == 0)
        return 0;
    return (4.0 + 3 * (scene->obstacles.count > 0)) * scene->particles.count +
           cells * (make_density * (double)sizeof(Fixed) / sizeof(Real) +
                    4 * shape_is_baked(&scene->particles.region));
}

void particles_serialize(Particles *p, Serializer *s) {
    if (p->count == 0)
        return;
    for (int axis = 0; axis < 3; axis++)
        serialize_array(s, serializer_path_along("particles/position", axis).text, &p->slots,
                        p->position[axis]);
    serialize_array(s, "particles/life", &p->slots, p->life);
    serialize_count(s, "particles/serial", &p->serial);
    serialize_doubles(s, "particles/due", &p->due, 1);
}

void particles_deposit(const Domain *d, const Particles *p, CarriedScalar *density) {
    if (p->count == 0)
        return;
    TracerArgs args = tracer_args(d, &(Obstacles){0}, p);
    args.sums = p->sums.view;
    args.to = scalar_write(density, grid_cells(&d->grid));
    args.scale = fixed_scale(p->count);
    args.weight = (Wide)p->sums.count / p->count / args.scale;
    array_clear(d->e, p->sums);
    LAUNCH(d->e, tracer_deposit, in_use(p), &args);
    LAUNCH(d->e, tracer_density, grid_cells(&d->grid), &args);
}

void particles_read(const Domain *d, const Particles *p, Array staging, Real *to) {
    const double *origin = d->scene->grid.origin;
    TracerArgs args = tracer_args(d, &(Obstacles){0}, p);
    args.to = staging.view;
    args.origin = vec3_of((Real)origin[0], (Real)origin[1], d->grid.is_2d ? 0 : (Real)origin[2]);
    args.h = (Real)d->h;
    while (args.first < args.slots && engine_ok(d->e)) {
        const int count = int_min((int)(staging.count / 3), args.slots - args.first);
        LAUNCH(d->e, tracer_pack, box_of(count, 1, 1), &args);
        array_download(d->e, to + 3 * (int64_t)args.first,
                       array_part(d->e, staging, 0, 3 * (int64_t)count));
        args.first += count;
    }
}

void particles_show(const Domain *d, const Particles *p, const DisplayOutput *to) {
    TracerArgs args = tracer_args(d, &(Obstacles){0}, p);
    args.to = to->floats.view;
    while (args.first < args.slots && engine_ok(to->e)) {
        const int count = int_min((int)(to->floats.count / 3), args.slots - args.first);
        LAUNCH(to->e, tracer_show, box_of(count, 1, 1), &args);
        display_output_send(to, 3 * (int64_t)args.first, 3 * (int64_t)count);
        args.first += count;
    }
}
