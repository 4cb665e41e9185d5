#include "physics/obstacles/obstacles.h"

#include "physics/evaluate.h"
#include "physics/field.h"
#include "physics/obstacles/mass.h"
#include "physics/obstacles/obstacles_kernels.h"
#include "physics/obstacles/open_volumes.h"
#include "physics/obstacles/sdf_baking.h"
#include "physics/obstacles/wall_conditions.h"

double obstacles_storage_in_fields(const Scene *scene) {
    if (scene->obstacles.count == 0)
        return 0;
    const int dimensions = scene->grid.dimensions, move = scene_obstacles_move(scene);
    const double reals = 2 + dimensions + (move ? dimensions : 1);
    return reals + (2.0 + move) * sizeof(int) / sizeof(Real) +
           wall_stencils_storage_in_fields(scene);
}

/* What is near one side of a periodic axis is near the other. */
static Box box_wrapped(const Domain *d, Box near) {
    FOR_AXES (axis, &d->grid)
        if (domain_is_periodic(d, axis) &&
            (near.low[axis] == 0 || near.high[axis] >= d->grid.n[axis])) {
            near.low[axis] = 0;
            near.high[axis] = d->grid.n[axis] + 1;
        }
    return near;
}

static Box box_around(const Domain *d, const Obstacles *o, const ShapeMotion *m, double margin) {
    return body_box(d, &o->bodies[m->obstacle], &m->after, margin);
}

static Box box_near(const Domain *d, const Obstacles *o) {
    Box near = box_of(0, 0, 0);
    for (int n = 0; n < o->cut_cells.count; n++)
        near = box_union(near, box_around(d, o, &o->motions[n], MAX_WALL_DISTANCE));
    return box_wrapped(d, near);
}

/* Within three cells of the obstacles that move, and that share of their travel. */
static Box cells_around_moving(const Domain *d, const Obstacles *o, double share) {
    Box cells = box_of(0, 0, 0);
    for (int n = 0; n < o->cut_cells.count; n++) {
        const ShapeMotion *m = &o->motions[n];
        if (m->moves)
            cells = box_union(cells, box_around(d, o, m, share * (double)m->travel + 3));
    }
    return domain_cells_near(d, cells, 0);
}

Box obstacles_path_cells(const Domain *d, const Obstacles *o) {
    return cells_around_moving(d, o, 1);
}

Box obstacles_moving_cells(const Domain *d, const Obstacles *o) {
    return domain_cells_near(d, box_intersection(cells_around_moving(d, o, 0), o->cut), 0);
}

/* The periodic images, and the halo to that depth. */
static void fill_ghosts(const Domain *d, View values, int depth) {
    Field field = field_at_centers(values);
    field_read_far(d, &field, GHOSTS_PERIODIC_ONLY, depth);
}

static void fill_face_ghosts(const Domain *d, Velocity values, int depth) {
    FOR_AXES (axis, &d->grid)
        fill_ghosts(d, values.along[axis], depth);
}

static void fill_index_ghosts(const Domain *d, CutCellArgs args) {
    for (args.axis = 0; args.axis < 3; args.axis++)
        if (domain_is_periodic(d, args.axis) && !grid_is_split(&d->grid, args.axis))
            LAUNCH(d->e, cut_cells_wrap_indices, grid_lines(&d->grid, args.axis), &args);
    domain_exchange(d, args.cut_cells.parent, (Halo){FIELD_GHOSTS, .size = sizeof(int)});
}

/* The two sides of a periodic axis are one face. The last one's aperture goes round the side as the
 * value of the last cell. */
static void join_periodic_faces(const Domain *d, CutCellArgs args) {
    Field last = field_at_centers(args.last_aperture = scratch_acquire(d->scratch, "last face"));
    for (args.axis = 0; args.axis < 3; args.axis++) {
        if (!domain_is_periodic(d, args.axis))
            continue;
        const Box first_cells = domain_side_cells(d, args.axis, 0);
        DOMAIN_LAUNCH(d, cut_cells_copy_last_face, domain_side_cells(d, args.axis, 1), &args);
        field_read_along(d, &last, GHOSTS_PERIODIC_ONLY, args.axis, first_cells);
        DOMAIN_LAUNCH(d, cut_cells_join_periodic, first_cells, &args);
    }
    scratch_release(d->scratch, args.last_aperture);
}

/* Computes the cut cells anew within `changed`. Traces read the distances and the apertures from
 * afar, so those get their whole halos. */
static void update_cut_cells(const Domain *d, const Obstacles *o, Box changed) {
    const Box cells = box_intersection(changed, grid_cells(&d->grid));
    CutCellArgs args = {d->grid, o->cut_cells, .moves = o->move};
    FOR_AXES (axis, &d->grid)
        args.face_distance.along[axis] = scratch_acquire(d->scratch, "face distance");
    DOMAIN_LAUNCH(d, cut_cells_clear, domain_grow(d, changed, 1), &args);
    for (int n = 0; n < o->cut_cells.count; n++) {
        const ShapeMotion *m = &o->motions[n];
        const bool grows = shape_deforms(o->bodies[m->obstacle].shape) && o->time > o->time_before;
        args.shape = m->after;
        args.earlier = body_earlier_form(d, &o->bodies[m->obstacle], &args.shape, &m->before,
                                         o->time - o->time_before);
        args.growth = grows ? (Real)(d->h / (o->time - o->time_before)) : 0;
        args.obstacle = m->obstacle;
        DOMAIN_LAUNCH(d, cut_cells_add_shape, box_around(d, o, &o->motions[n], MAX_WALL_DISTANCE),
                      &args);
    }
    join_periodic_faces(d, args);
    fill_ghosts(d, o->cut_cells.distance, d->grid.halo);
    halo_exchange(d->e, &d->grid, o->cut_cells.aperture.along, grid_dimensions(&d->grid),
                  (Halo){1, .skips_edges = true});
    DOMAIN_LAUNCH(d, cut_cells_choose_parent, cells, &args);
    fill_index_ghosts(d, args);
    DOMAIN_LAUNCH(d, cut_cells_close_faces, changed, &args);
    fill_face_ghosts(d, o->cut_cells.aperture, d->grid.halo);
    if (o->move)
        fill_face_ghosts(d, o->cut_cells.wall_velocity, FIELD_GHOSTS);
    fill_face_ghosts(d, args.face_distance, FIELD_GHOSTS);
    wall_stencils_update(d, o, args.face_distance, changed);
    FOR_AXES (axis, &d->grid)
        scratch_release(d->scratch, args.face_distance.along[axis]);
    open_volumes_update(d, &o->cut_cells, cells);
    fill_ghosts(d, o->cut_cells.volume, FIELD_GHOSTS);
}

CutCells cut_cells_far(DeepHalo *h, CutCells cells) {
    CutCells far = {cells.present, cells.count, cells.motions,
                    .distance = deep_halo_view(h, cells.distance, READ_FAR_FILLED),
                    .parent = deep_halo_view(h, cells.parent, READ_NEAR | OF_INTS)};
    for (int axis = 0; axis < 3; axis++)
        far.aperture.along[axis] = deep_halo_view(h, cells.aperture.along[axis], READ_FAR_FILLED);
    return far;
}

static void add_motions(const Domain *d, Obstacles *o, int obstacle, double t) {
    const Vec3 margin = vec3_of(1, 1, 1); /* a baked shape reaches up to a cell past its bounds */
    const Body *body = &o->bodies[obstacle];
    const GridShape before = o->now[obstacle], after = o->now[obstacle] = body_at(d, body, t);
    const GridShape start = body_image_near(d, body, before, &after);
    const double travel = body_travel(body, &start, &after);
    const Images images = body_images(d, body, &after, MAX_WALL_DISTANCE + travel);
    FOR_IMAGES (image, images) {
        const Bounds b = body_bounds_now(body, image);
        o->motions[o->cut_cells.count++] = (ShapeMotion){body_image_near(d, body, before, image),
                                                         *image,
                                                         vec3_minus(bounds_corner(&b, 0), margin),
                                                         vec3_plus(bounds_corner(&b, 7), margin),
                                                         (Real)travel,
                                                         shape_moves(body->shape),
                                                         obstacle};
    }
}

void obstacles_move(const Domain *d, Obstacles *o, double t) {
    o->cut_cells.count = 0;
    o->time_before = o->time;
    o->time = t;
    for (int n = 0; n < o->count; n++)
        add_motions(d, o, n, t);
    array_upload(d->e, array_part(d->e, o->motions_on_engine, 0, o->cut_cells.count), o->motions);
}

static Box box_cut(const Domain *d, const Obstacles *o) {
    Support support = support_none();
    DOMAIN_REDUCE(d, d->result, cut_cells_support, box_intersection(o->near, grid_cells(&d->grid)),
                  &(CutCellArgs){.grid = d->grid, .cut_cells = o->cut_cells});
    scalar_download(d->e, &support, d->result, sizeof support);
    const Box cut = box_intersection(domain_grow(d, support_box(support), 1), domain_nodes(d));
    return box_points(cut) > 0 ? box_wrapped(d, cut) : box_of(0, 0, 0);
}

void obstacles_cut(const Domain *d, Obstacles *o) {
    const Box before = o->near, cut_before = o->cut;
    o->near = box_near(d, o);
    o->placements++;
    update_cut_cells(d, o, box_wrapped(d, box_union(before, o->near)));
    o->cut = box_cut(d, o);
    const int margin = (int)fmin(obstacles_travel(o), 1e9);
    const Box either = domain_cells_near(d, box_union(cut_before, o->cut), margin);
    o->swept = domain_cells_near(d, box_intersection(obstacles_path_cells(d, o), either), 0);
}

void obstacles_place(const Domain *d, Obstacles *o, double t) {
    obstacles_move(d, o, t);
    obstacles_cut(d, o);
}

static void allocate_for_motion(const Domain *d, Pool *pool, Obstacles *o) {
    o->move = true;
    o->cut_cells.wall_velocity = domain_zero_velocity(d, pool);
    o->donors = domain_zeros_of(d, pool, sizeof(int));
}

static void allocate(const Domain *d, Pool *pool, Obstacles *o) {
    o->surfaces = pool_host(d->e, pool, o->count * (int64_t)sizeof *o->surfaces, NULL);
    o->surfaces_on_engine = pool_keep(d->e, pool, array_new(d->e, o->count, sizeof *o->surfaces));
    o->bodies = pool_host(d->e, pool, o->count * (int64_t)sizeof *o->bodies, NULL);
    o->now = pool_host(d->e, pool, o->count * (int64_t)sizeof *o->now, NULL);
    int64_t images = o->count;
    FOR_AXES (axis, &d->grid)
        images *= domain_is_periodic(d, axis) ? 3 : 1;
    o->motions = pool_host(d->e, pool, images * (int64_t)sizeof *o->motions, NULL);
    o->motions_on_engine = pool_keep(d->e, pool, array_new(d->e, images, sizeof *o->motions));
    CutCells *cells = &o->cut_cells;
    *cells = (CutCells){1, .motions = o->motions_on_engine.view};
    cells->aperture = domain_zero_velocity(d, pool);
    cells->distance = domain_zeros(d, pool);
    cells->volume = domain_zeros(d, pool);
    cells->parent = domain_zeros_of(d, pool, sizeof(int));
    cells->nearest = domain_zeros_of(d, pool, sizeof(int));
    if (o->move) {
        allocate_for_motion(d, pool, o);
    } else {
        const View zeros = domain_zeros(d, pool);
        cells->wall_velocity = (Velocity){{zeros, zeros, zeros}};
    }
    wall_stencils_allocate(d, pool, o);
}

static void create_body(const Domain *d, Pool *pool, Obstacles *o, int n, double t) {
    Body *body = &o->bodies[n];
    *body = body_create(d, pool, &scene_obstacle(d->scene, n)->shape);
    if (domain_ok(d))
        sdf_find_center(d, body);
    if (body->shape->is_free && domain_ok(d))
        body_set_free(d, pool, body);
    o->now[n] = body_at(d, body, t);
}

Obstacles obstacles_create(const Domain *d, Pool *pool) {
    Obstacles o = {.count = d->scene->obstacles.count,
                   .move = scene_obstacles_move(d->scene),
                   .are_permeable = d->scene->model == MODEL_SCHROEDINGER};
    if (o.count == 0)
        return o;
    allocate(d, pool, &o);
    for (int n = 0; n < o.count && domain_ok(d); n++)
        create_body(d, pool, &o, n, 0);
    if (!domain_ok(d))
        return (Obstacles){0};
    o.near = domain_nodes(d);
    obstacles_place(d, &o, 0);
    return o;
}

/* What is baked for a shape depends on the ways in which it moves. */
static bool moves_alike(const Shape *s, const Shape *t) {
    bool alike =
        quantity_is_nonzero(s->rotate.degrees) == quantity_is_nonzero(t->rotate.degrees) &&
        quantity_depends_on_time(s->rotate.degrees) == quantity_depends_on_time(t->rotate.degrees);
    for (int axis = 0; axis < 3; axis++)
        alike &= quantity_depends_on_time(quantity_along(&s->offset, axis)) ==
                     quantity_depends_on_time(quantity_along(&t->offset, axis)) &&
                 s->rotate.axis[axis] == t->rotate.axis[axis];
    return alike;
}

void obstacles_adopt_scene(const Domain *d, Pool *pool, Obstacles *o, double t) {
    bool is_new = false, deforms = false;
    for (int n = 0; n < o->count && domain_ok(d); n++) {
        const Shape *shape = &scene_obstacle(d->scene, n)->shape;
        const bool is_kept = moves_alike(o->bodies[n].shape, shape);
        o->bodies[n].shape = shape;
        if (!is_kept)
            create_body(d, pool, o, n, t);
        is_new |= !is_kept;
        deforms |= shape_deforms(shape);
    }
    if (!o->move && scene_obstacles_move(d->scene))
        allocate_for_motion(d, pool, o);
    if (deforms && domain_ok(d))
        obstacles_move(d, o, o->time_before);
    if ((is_new || o->move) && domain_ok(d))
        obstacles_place(d, o, t);
}

void obstacles_serialize(const Domain *d, Obstacles *o, Serializer *s, double t) {
    bool deforms = false;
    for (int n = 0; n < o->count; n++) {
        deforms |= shape_deforms(o->bodies[n].shape);
        if (o->bodies[n].state)
            serialize_doubles(s, serializer_path("bodies/state", text_of_number(n).text).text,
                              (double *)o->bodies[n].state, sizeof(BodyState) / sizeof(double));
    }
    double before = o->time_before;
    if (deforms)
        serialize_doubles(s, "bodies/time_before", &before, 1);
    if (!serializer_has_restored(s) || !o->move)
        return;
    if (deforms)
        obstacles_move(d, o, before);
    obstacles_place(d, o, t);
}

View obstacles_surfaces(const Domain *d, const Obstacles *o, int scalar, double t) {
    for (int n = 0; n < o->count; n++) {
        const Obstacle *given = scene_obstacle(d->scene, n);
        const bool is_fixed = obstacle_fixes(given, scalar);
        const double value = is_fixed ? quantity_at_time(d, given->scalar[scalar], t) : 0,
                     flux =
                         scalar == WISP_TEMPERATURE ? quantity_at_time(d, given->heat_flux, t) : 0;
        o->surfaces[n] =
            (ObstacleSurface){(Real)(value - is_fixed * scene_ambient(d->scene, scalar)),
                              (Real)flux, (Real)or_zero(given->roughness), is_fixed};
    }
    if (o->count > 0)
        array_upload(d->e, o->surfaces_on_engine, o->surfaces);
    return o->surfaces_on_engine.view;
}

double obstacles_travel(const Obstacles *o) {
    double most = 0;
    for (int n = 0; n < o->cut_cells.count; n++)
        most = fmax(most, (double)o->motions[n].travel);
    return most;
}

double obstacles_speed(const Domain *d, const Obstacles *o, double t) {
    double speed = 0;
    for (int n = 0; o->move && n < o->count; n++) {
        const GridShape then = body_moved(d, &o->bodies[n], o->now[n], t);
        speed = fmax(speed, body_speed(d, &o->bodies[n], &then));
    }
    return speed;
}

Walls obstacles_walls(const Domain *d, const Obstacles *o) {
    return (Walls){d->grid, o->cut_cells, domain_period(d),
                   o->are_permeable                ? WALL_PERMEABLE
                   : d->scene->fluid.viscosity > 0 ? WALL_NO_SLIP
                                                   : WALL_SLIP};
}
