#include "physics/obstacles.h"

#include "physics/contact.h"
#include "physics/obstacles_kernels.h"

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

void obstacles_place(Flow *f, const Obstacles *o, double t) {
    const Box before = f->near_solids;
    for (int n = 0; n < o->count; n++)
        o->now[n] = body_at(f, &o->bodies[n], t);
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
    if (o.move) {
        o.moves = pool_host(f->e, pool, o.count * (int64_t)sizeof *o.moves, NULL);
        o.moves_on_engine = pool_keep(f->e, pool, array_new(f->e, o.count, sizeof *o.moves));
    }
    for (int n = 0; n < o.count && flow_is_sound(f); n++)
        o.bodies[n] = body_create(f, pool, &scene_obstacle(f->scene, n)->shape);
    if (!flow_is_sound(f))
        return (Obstacles){0};
    f->near_solids = flow_lattice(f);
    obstacles_place(f, &o, 0);
    return o;
}

double obstacles_speed(const Flow *f, const Obstacles *o, double t) {
    double speed = 0;
    for (int n = 0; o->move && n < o->count; n++) {
        const GridShape then = body_at(f, &o->bodies[n], t);
        speed = fmax(speed, body_speed(f, &o->bodies[n], &then));
    }
    return speed;
}
