#include "physics/particles/particles.h"

#include "engine/vector.h"
#include "physics/diagnostics/diagnostics.h"
#include "physics/particles/particles_kernels.h"
#include "physics/smoke/emitters.h"

static bool lets_out(const Flow *f, int axis, int end) {
    return flow_side(f, axis, end) == SIDE_OPEN || flow_side(f, axis, end) == SIDE_INFLOW;
}

static TracerArgs tracer_args(const Flow *f, const Particles *p) {
    const double lifetime = f->scene->particles.lifetime;
    TracerArgs args = {obstacles_walls(f),
                       .life = p->life.view,
                       .u = f->u,
                       .anchor = p->anchor,
                       .seed = (Uint64)f->scene->particles.seed,
                       .count = p->count,
                       .stride = 1,
                       .lifetime = isnan(lifetime) ? REAL_MAX : (Real)lifetime};
    for (int axis = 0; axis < 3; axis++) {
        args.position[axis] = p->position[axis].view;
        args.previous[axis] = p->previous[axis].view;
    }
    FOR_AXES (axis, &f->grid) {
        const Real n = (Real)f->grid.n[axis];
        args.low = vec3_with(args.low, axis, lets_out(f, axis, 0) ? -1 : 0);
        args.high = vec3_with(args.high, axis, lets_out(f, axis, 1) ? n + 1 : n);
    }
    return args;
}

/* Those that have ever been released. */
static Box in_use(const Particles *p) {
    return box_of(p->serial < p->count ? (int)p->serial : p->count, 1, 1);
}

/* Sets the shape at time t, and the part of the box that is within a cell of it. */
static void aim(const Flow *f, TracerArgs *args, const Body *body, double t) {
    args->shape = body_at(f, body, t);
    const Box box = box_within(body_box(f, body, &args->shape, 1), grid_cells(&f->grid));
    args->is_in_box = box_points(box) > 0;
    FOR_AXES (axis, &f->grid) {
        args->corner = vec3_with(args->corner, axis, (Real)box.low[axis]);
        args->extent = vec3_with(args->extent, axis, (Real)box_length(box, axis));
    }
}

static void release(const Flow *f, TracerArgs args, const Body *body, double t, int count) {
    aim(f, &args, body, t);
    LAUNCH(f->e, tracer_release, box_of(count, 1, 1), &args);
}

/* The emitters that are on take turns. */
static void release_from_emitters(const World *w, TracerArgs args, double t, int count) {
    const Scene *scene = w->flow.scene;
    for (int n = 0, turn = 0; n < scene->emitters.count; n++)
        if (emitter_is_on(scene_emitter(scene, n), t)) {
            release(&w->flow, args, &w->emitters[n], t,
                    (count - turn++ + args.stride - 1) / args.stride);
            args.serial++;
        }
}

/* Slots are taken in a ring, so the oldest particle gives way. */
static void release_at_rate(const World *w, Particles *p, TracerArgs args, double t, double dt) {
    const Scene *scene = w->flow.scene;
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
        release(&w->flow, args, &p->region, t, count);
    else
        release_from_emitters(w, args, t, count);
}

static void refill(const World *w, Particles *p, TracerArgs args, double t) {
    args.serial = (Uint64)p->serial;
    args.refills = 1;
    p->serial += p->count;
    release(&w->flow, args, &p->region, t, p->count);
}

/* Releases a few trial particles, and gives the place of one that started, or NaN. */
static Vec3 find_start(const Flow *f, TracerArgs args) {
    enum { TRIALS = 256 };
    Real x[4][TRIALS] = {{0}};
    Array room = array_zeros(f->e, 4 * TRIALS);
    for (int axis = 0; axis < 3; axis++)
        args.position[axis] = view_from(room.view, axis * TRIALS);
    args.life = view_from(room.view, 3 * TRIALS);
    args.count = TRIALS;
    LAUNCH(f->e, tracer_release, box_of(TRIALS, 1, 1), &args);
    array_download(f->e, x, room);
    array_free(f->e, &room);
    int n = 0;
    while (n < TRIALS - 1 && isnan(x[0][n]))
        n++;
    return vec3_of(x[0][n], x[1][n], x[2][n]);
}

/* A region that moves may come into the open later, and so may one that a moving obstacle covers.
 * Any other must have room. */
static void anchor_region(const Flow *f, Particles *p) {
    if (shape_moves(p->region.shape) || !flow_is_sound(f))
        return;
    TracerArgs args = tracer_args(f, p);
    aim(f, &args, &p->region, 0);
    args.ignores_movers = 1;
    p->anchor = find_start(f, args);
    if (!isnan(p->anchor.x))
        return;
    args.walls.solids.count = 0;
    const char *cause = isnan(find_start(f, args).x)
                            ? "has no volume inside the box; see domain.size and domain.origin"
                            : "lies wholly inside obstacles; move it into the fluid";
    error_set(f->fault, WISP_BAD_INPUT, "%s: no particle can start, since their region %s",
              f->scene->particles.place, cause);
}

/* No stage of a step goes further than the fastest flow, and no obstacle sweeps further than its
 * travel. */
static void respect_walls(const World *w, const Particles *p, TracerArgs args, double dt) {
    const Flow *f = &w->flow;
    args.reach = (Real)(2 + 2 * flow_speed_bound(f) * dt / f->h + obstacles_travel(&w->obstacles));
    LAUNCH_HEAVY(f->e, tracer_respect_walls, in_use(p), 4, &args);
}

void particles_step(World *w, Particles *p, double t, double dt) {
    const Flow *f = &w->flow;
    if (p->count == 0)
        return;
    engine_charge(f->e, WISP_PHASE_PARTICLES);
    TracerArgs args = tracer_args(f, p);
    args.courant = (Real)(dt / f->h);
    args.dt = (Real)dt;
    for (int axis = 0; axis < 3 && w->obstacles.count > 0; axis++)
        array_copy(f->e, p->previous[axis], p->position[axis]);
    LAUNCH(f->e, tracer_move, in_use(p), &args);
    if (w->obstacles.count > 0)
        respect_walls(w, p, args, dt);
    LAUNCH(f->e, tracer_settle, in_use(p), &args);
    if (isnan(f->scene->particles.rate))
        refill(w, p, args, t + dt);
    else
        release_at_rate(w, p, args, t + dt / 2, dt);
}

Particles particles_create(World *w, bool make_density) {
    const Flow *f = &w->flow;
    Particles p = {.count = f->scene->particles.count, .anchor = vec3_of((Real)NAN, 0, 0)};
    if (p.count == 0)
        return p;
    p.life = pool_zeros(f->e, &w->pool, p.count);
    for (int axis = 0; axis < 3; axis++) {
        p.position[axis] = pool_zeros(f->e, &w->pool, p.count);
        array_fill(f->e, p.position[axis], (double)NAN);
        if (w->obstacles.count > 0)
            p.previous[axis] = pool_zeros(f->e, &w->pool, p.count);
    }
    if (make_density)
        p.sums = pool_keep(f->e, &w->pool,
                           array_new(f->e, box_points(grid_cells(&f->grid)), sizeof(Fixed)));
    if (f->scene->particles.region.kind == SCENE_UNSET || !flow_is_sound(f))
        return p;
    p.region = body_create(f, &w->pool, &f->scene->particles.region);
    anchor_region(f, &p);
    if (isnan(f->scene->particles.rate) && flow_is_sound(f))
        refill(w, &p, tracer_args(f, &p), 0);
    return p;
}

double particles_storage(const Scene *scene, const WispGrid *grid, bool make_density) {
    const double cells = (double)grid->cells[0] * (double)grid->cells[1] * (double)grid->cells[2];
    if (scene->particles.count == 0)
        return 0;
    return (4.0 + 3 * (scene->obstacles.count > 0)) * scene->particles.count +
           cells * (make_density * (double)sizeof(Fixed) / sizeof(Real) +
                    4 * shape_is_sampled(&scene->particles.region));
}

void particles_visit(const World *w, Particles *p, Visit *v) {
    (void)w;
    if (p->count == 0)
        return;
    for (int axis = 0; axis < 3; axis++)
        visit_array(v, visit_name_along("particles/position", axis).text, p->position[axis]);
    visit_array(v, "particles/life", p->life);
    visit_count(v, "particles/serial", &p->serial);
    visit_doubles(v, "particles/due", &p->due, 1);
}

void particles_deposit(const World *w, const Particles *p) {
    const Flow *f = &w->flow;
    if (p->count == 0)
        return;
    TracerArgs args = tracer_args(f, p);
    args.sums = p->sums.view;
    args.to = f->scalar[WISP_DENSITY];
    args.scale = fixed_scale(p->count);
    args.weight = (Wide)p->sums.count / p->count;
    array_clear(f->e, p->sums);
    LAUNCH(f->e, tracer_deposit, in_use(p), &args);
    LAUNCH(f->e, tracer_density, grid_cells(&f->grid), &args);
}

void particles_read(const World *w, const Particles *p, Real *to) {
    const Flow *f = &w->flow;
    const double *origin = f->scene->grid.origin;
    TracerArgs args = tracer_args(f, p);
    args.to = w->staging.view;
    args.origin = vec3_of((Real)origin[0], (Real)origin[1], f->grid.flat ? 0 : (Real)origin[2]);
    args.h = (Real)f->h;
    while (args.first < p->count && engine_ok(f->e)) {
        const int count = int_min((int)(w->staging.count / 3), p->count - args.first);
        LAUNCH(f->e, tracer_pack, box_of(count, 1, 1), &args);
        array_download(f->e, to + 3 * (int64_t)args.first,
                       array_part(f->e, w->staging, 0, 3 * (int64_t)count));
        args.first += count;
    }
}

void particles_show(const World *w, const Particles *p, const Outlet *to) {
    TracerArgs args = tracer_args(&w->flow, p);
    args.to = to->room.view;
    while (args.first < p->count && engine_ok(to->e)) {
        const int count = int_min((int)(to->room.count / 3), p->count - args.first);
        LAUNCH(to->e, tracer_show, box_of(count, 1, 1), &args);
        outlet_send(to, 3 * (int64_t)args.first, 3 * (int64_t)count);
        args.first += count;
    }
}
