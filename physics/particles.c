#include "physics/particles.h"

#include "engine/vector.h"
#include "physics/emitters.h"
#include "physics/measures.h"
#include "physics/particles_kernels.h"

static bool lets_out(const Flow *f, int axis, int end) {
    return flow_side(f, axis, end) == SIDE_OPEN || flow_side(f, axis, end) == SIDE_INFLOW;
}

static TracerArgs tracer_args(const Flow *f, const Particles *p) {
    const double lifetime = f->scene->particles.lifetime;
    TracerArgs args = {f->grid,
                       .life = p->life.view,
                       .u = f->u,
                       .seed = (Uint64)f->scene->particles.seed,
                       .count = p->count,
                       .stride = 1,
                       .lifetime = isnan(lifetime) ? REAL_MAX : (Real)lifetime,
                       .solids = f->solids};
    for (int axis = 0; axis < 3; axis++) {
        args.position[axis] = p->position[axis].view;
        args.previous[axis] = p->previous[axis].view;
    }
    FOR_AXES (axis, &f->grid) {
        const Real n = (Real)f->grid.n[axis];
        args.period = vec3_with(args.period, axis, flow_period(f, axis));
        args.low = vec3_with(args.low, axis, lets_out(f, axis, 0) ? -1 : 0);
        args.high = vec3_with(args.high, axis, lets_out(f, axis, 1) ? n + 1 : n);
    }
    return args;
}

/* Those that have ever been released. */
static Box in_use(const Particles *p) {
    return box_of(p->serial < p->count ? (int)p->serial : p->count, 1, 1);
}

/* Sets the shape, and the box that is within `margin` cells of it. */
static void aim(const Flow *f, TracerArgs *args, const Body *body, GridShape now, double margin) {
    const Box box = box_within(body_box(f, body, &now, margin), grid_cells(&f->grid));
    args->shape = now;
    FOR_AXES (axis, &f->grid) {
        args->corner = vec3_with(args->corner, axis, (Real)box.low[axis]);
        args->extent = vec3_with(args->extent, axis, (Real)box_length(box, axis));
    }
}

static void release(const Flow *f, TracerArgs args, const Body *body, double t, int count) {
    aim(f, &args, body, body_at(f, body, t), 1);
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

static void purge(const World *w, const Particles *p, TracerArgs args) {
    for (int n = 0; n < w->obstacles.count; n++) {
        aim(&w->flow, &args, &w->obstacles.bodies[n], w->obstacles.now[n], 1);
        LAUNCH(w->flow.e, tracer_purge, in_use(p), &args);
        p->before[n] = w->obstacles.now[n];
    }
}

/* Before they are wrapped, so that each way is straight. A long step may end far beyond a wall. */
static void collide(const World *w, const Particles *p, TracerArgs args, double dt) {
    const Flow *f = &w->flow;
    const double reach = w->obstacles.count > 0 ? 2 + 2 * flow_speed_bound(f) * dt / f->h : 0;
    for (int n = 0; n < w->obstacles.count; n++) {
        aim(f, &args, &w->obstacles.bodies[n], w->obstacles.now[n], reach);
        args.before = p->before[n];
        LAUNCH(f->e, tracer_collide, in_use(p), &args);
    }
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
    collide(w, p, args, dt);
    LAUNCH(f->e, tracer_settle, in_use(p), &args);
    if (isnan(f->scene->particles.rate))
        refill(w, p, args, t + dt);
    else
        release_at_rate(w, p, args, t + dt / 2, dt);
    purge(w, p, args);
}

Particles particles_create(World *w, bool make_density) {
    const Flow *f = &w->flow;
    Particles p = {.count = f->scene->particles.count};
    if (p.count == 0)
        return p;
    p.life = pool_zeros(f->e, &w->pool, p.count);
    for (int axis = 0; axis < 3; axis++) {
        p.position[axis] = pool_zeros(f->e, &w->pool, p.count);
        array_fill(f->e, p.position[axis], (double)NAN);
        if (w->obstacles.count > 0)
            p.previous[axis] = pool_zeros(f->e, &w->pool, p.count);
    }
    p.before = pool_host(f->e, &w->pool, w->obstacles.count * (int64_t)sizeof *p.before, NULL);
    if (make_density)
        p.sums = pool_keep(f->e, &w->pool,
                           array_new(f->e, box_points(grid_cells(&f->grid)), sizeof(Fixed)));
    if (f->scene->particles.region.kind != SCENE_UNSET)
        p.region = body_create(f, &w->pool, &f->scene->particles.region);
    for (int round = 0; round < 4 && flow_is_sound(f); round++) { /* some start in obstacles */
        if (isnan(f->scene->particles.rate))
            refill(w, &p, tracer_args(f, &p), 0);
        purge(w, &p, tracer_args(f, &p));
    }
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
    if (p->count == 0)
        return;
    for (int axis = 0; axis < 3; axis++)
        visit_array(v, visit_name_along("particles/position", axis).text, p->position[axis]);
    visit_array(v, "particles/life", p->life);
    visit_count(v, "particles/serial", &p->serial);
    visit_doubles(v, "particles/due", &p->due, 1);
    for (int n = 0; n < w->obstacles.count && visit_restores(v); n++)
        p->before[n] = w->obstacles.now[n];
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
