#include "physics/obstacles/obstacles.h"

#include "physics/obstacles/obstacles_kernels.h"
#include "physics/obstacles/wall_conditions.h"

int obstacles_fields(const Scene *scene) {
    const int d = scene->grid.dimensions;
    return scene->obstacles.count == 0
               ? 0
               : 3 + d + (scene_obstacles_move(scene) ? d + 1 : 1) + contact_fields(scene);
}

static CarveArgs carve_args(const Flow *f, const Obstacles *o) {
    return (CarveArgs){
        f->grid, f->solids, {{f->spare[0], f->spare[1], f->spare[2]}}, .moves = o->move};
}

/* What is near one side of a periodic axis is near the other. */
static Box box_wrapped(const Flow *f, Box near) {
    FOR_AXES (axis, &f->grid)
        if (flow_is_periodic(f, axis) &&
            (near.low[axis] == 0 || near.high[axis] >= f->grid.n[axis])) {
            near.low[axis] = 0;
            near.high[axis] = f->grid.n[axis] + 1;
        }
    return near;
}

static Box box_near(const Flow *f, const Obstacles *o) {
    Box near = box_of(0, 0, 0);
    for (int n = 0; n < o->count; n++)
        near = box_around(near, body_box(f, &o->bodies[n], &o->now[n], SOLIDS_FAR));
    return box_wrapped(f, near);
}

static void wrap_velocity(const Flow *f, Velocity u) {
    FOR_AXES (axis, &f->grid)
        flow_wrap(f, u.along[axis]);
}

/* Anew within `changed`. */
static void carve(Flow *f, const Obstacles *o, Box changed) {
    CarveArgs args = carve_args(f, o);
    LAUNCH(f->e, solids_clear, flow_box_grown(f, changed, 1), &args);
    for (int n = 0; n < o->count; n++) {
        args.shape = o->now[n];
        args.number = (Real)n;
        LAUNCH(f->e, solids_carve, body_box(f, &o->bodies[n], &o->now[n], SOLIDS_FAR), &args);
    }
    for (args.axis = 0; args.axis < 3; args.axis++)
        if (flow_is_periodic(f, args.axis))
            LAUNCH(f->e, solids_join, grid_lines(&f->grid, args.axis), &args);
    flow_wrap(f, f->solids.distance);
    flow_wrap(f, f->solids.owner);
    LAUNCH(f->e, solids_adopt, box_within(changed, grid_cells(&f->grid)), &args);
    flow_wrap(f, f->solids.parent);
    LAUNCH(f->e, solids_seal, changed, &args);
    wrap_velocity(f, f->solids.open);
    wrap_velocity(f, f->solids.velocity);
    wrap_velocity(f, args.face_distance);
    contact_update(f, args.face_distance, changed);
}

/* No part of a body goes further than a corner of its bounds. */
static double travel_of(Bounds bounds, const ShapeMotion *m) {
    double travel = 0;
    for (int corner = 0; corner < 8; corner++) {
        const Vec3 x = bounds_corner(&bounds, corner);
        travel = fmax(travel, (double)vec3_length(vec3_minus(shape_from_rest(&m->after, x),
                                                             shape_from_rest(&m->before, x))));
    }
    return travel;
}

/* A sampled shape reaches up to a cell past its bounds. */
void obstacles_foresee(const Flow *f, const Obstacles *o, double t) {
    const Vec3 cell = vec3_of(1, 1, 1);
    for (int n = 0; n < o->count; n++) {
        const Body *body = &o->bodies[n];
        const GridShape after = body_at(f, body, t);
        const Bounds b = body_bounds_now(body, &after);
        ShapeMotion *m = &o->motions[n];
        *m =
            (ShapeMotion){o->now[n], after, vec3_minus(bounds_corner(&b, 0), cell),
                          vec3_plus(bounds_corner(&b, 7), cell), .moves = shape_moves(body->shape)};
        m->travel = (Real)fmax(travel_of(body_bounds(body, &m->before), m),
                               travel_of(body_bounds(body, &m->after), m));
    }
    array_upload(f->e, o->motions_on_engine, o->motions);
}

void obstacles_place(Flow *f, const Obstacles *o, double t) {
    const Box before = f->near_solids;
    obstacles_foresee(f, o, t);
    for (int n = 0; n < o->count; n++)
        o->now[n] = o->motions[n].after;
    f->near_solids = box_near(f, o);
    carve(f, o, box_wrapped(f, box_around(before, f->near_solids)));
}

static void allocate(Flow *f, Pool *pool, bool move) {
    Solids *s = &f->solids;
    *s = (Solids){.present = 1, .open = flow_new_velocity(f, pool)};
    s->distance = field_zeros(f->e, pool, &f->grid);
    s->parent = field_zeros(f->e, pool, &f->grid);
    s->owner = field_zeros(f->e, pool, &f->grid);
    const View zeros = field_zeros(f->e, pool, &f->grid);
    s->velocity = move ? flow_new_velocity(f, pool) : (Velocity){{zeros, zeros, zeros}};
    if (move)
        f->origin = zeros;
    contact_allocate(f, pool);
}

Obstacles obstacles_create(Flow *f, Pool *pool) {
    Obstacles o = {.count = f->scene->obstacles.count, .move = scene_obstacles_move(f->scene)};
    if (o.count == 0)
        return o;
    allocate(f, pool, o.move);
    o.bodies = pool_host(f->e, pool, o.count * (int64_t)sizeof *o.bodies, NULL);
    o.now = pool_host(f->e, pool, o.count * (int64_t)sizeof *o.now, NULL);
    o.motions = pool_host(f->e, pool, o.count * (int64_t)sizeof *o.motions, NULL);
    o.motions_on_engine = pool_keep(f->e, pool, array_new(f->e, o.count, sizeof *o.motions));
    f->solids.count = o.count;
    f->solids.motions = o.motions_on_engine.view;
    for (int n = 0; n < o.count && flow_is_sound(f); n++) {
        o.bodies[n] = body_create(f, pool, &scene_obstacle(f->scene, n)->shape);
        o.now[n] = body_at(f, &o.bodies[n], 0);
    }
    if (!flow_is_sound(f))
        return (Obstacles){0};
    f->near_solids = flow_lattice(f);
    obstacles_place(f, &o, 0);
    return o;
}

double obstacles_travel(const Obstacles *o) {
    double most = 0;
    for (int n = 0; n < o->count; n++)
        most = fmax(most, (double)o->motions[n].travel);
    return most;
}

Walls obstacles_walls(const Flow *f) {
    return (Walls){f->grid, f->solids,
                   vec3_of(flow_period(f, 0), flow_period(f, 1), flow_period(f, 2)),
                   f->solids_are_soft              ? WALL_PERMEABLE
                   : f->scene->fluid.viscosity > 0 ? WALL_NO_SLIP
                                                   : WALL_SLIP};
}

double obstacles_speed(const Flow *f, const Obstacles *o, double t) {
    double speed = 0;
    for (int n = 0; o->move && n < o->count; n++) {
        const GridShape then = body_moved(f, &o->bodies[n], o->now[n], t);
        speed = fmax(speed, body_speed(f, &o->bodies[n], &then));
    }
    return speed;
}
