#include "physics/obstacles/sdf_baking.h"

#include <string.h>

#include "base/system.h"
#include "physics/evaluate.h"
#include "physics/mesh/redistance.h"
#include "physics/obstacles/brick_map.h"

/* A window is the part of the lattice that is baked. It moves in steps of WINDOW_STRIDE cells, and
 * reaches at least WINDOW_MARGIN cells past the box. */
enum { WINDOW_STRIDE = 2 * BRICK_SIDE, WINDOW_MARGIN = 3 };

typedef struct {
    double first[3]; /* its lowest node, in cells; NaN until it is filled */
    BakedBricks bricks;
    double time;     /* of the formula; 0 unless it deforms */
    double speed;    /* the most at which that moves its surface, m/s */
    double drift[3]; /* the velocity of a series as a whole */
} Window;

struct Windows {
    Window slots[2]; /* a step needs the shape both before and after its move */
    int newest;
    bool slides[3];   /* along which axes of the shape at rest */
    double half[3];   /* the most that the box reaches from its centre along those */
    bool is_enclosed; /* whether the shape at rest keeps clear of the box's sides */
    BrickMap values;  /* of the window that was filled last */
    double values_first[3];
    double h;              /* the side of a cell, m */
    MeshInterval interval; /* of a series */
};

/* Cells from the surface within which distances are kept. */
static double band_of(const Body *body) {
    return fmax(4, body->band + 1) + (double)body->rest.hollow;
}

static double formula_at(const Domain *d, const Shape *s, const double cells[3], double t) {
    double x[3] = {0};
    domain_to_metres(d, cells, x);
    return s->sdf.formula ? s->sdf.formula->evaluate(s->sdf.formula, x, t) : s->sdf.value;
}

/* Reports a node at which the formula or its slope is not finite, and which is in the box at t. */
static void refuse_non_finite(const Domain *d, const Shape *s, const double cells[3], double t) {
    double x[3] = {0};
    domain_to_metres(d, cells, x);
    error_set(d->fault, WISP_BAD_INPUT, "%s: '%.200s' is not finite at (%g, %g, %g), t = %g",
              s->sdf.formula->place, s->sdf.formula->text, x[0], x[1], x[2], t);
}

/* Near its zero, φ/|∇φ| is a distance for any formula φ. One-sided differences keep the gradient
 * from vanishing at the crease in the middle of a thin sheet. The distance is NaN where the formula
 * is not finite. */
static DistanceSample formula_sample(const Domain *d, const Shape *s, double cells[3], double t,
                                     double band) {
    const double value = formula_at(d, s, cells, t), step = 0x1p-16;
    double slope[3] = {0}, length = 0;
    FOR_AXES (axis, &d->grid) {
        cells[axis] += step;
        slope[axis] = (formula_at(d, s, cells, t) - value) / step;
        cells[axis] -= step;
        length = hypot(length, slope[axis]);
    }
    if (!isfinite(value) || !isfinite(length))
        return (DistanceSample){.distance = NAN};
    if (!(fabs(value) < band * length))
        return (DistanceSample){.distance = (float)(value > 0 ? band : -band)};
    return (DistanceSample){
        (float)(value / length),
        {(float)(slope[0] / length), (float)(slope[1] / length), (float)(slope[2] / length)}};
}

/* Sets the pivot to the centroid of the part of the shape that is in those cells at t = 0. A thin
 * sheet counts the cells next to it. Returns whether that part keeps clear of the sides. */
static bool find_centroid(const Domain *d, Body *body, Box searched) {
    const int *n = d->grid.n;
    const Box own = box_intersection(grid_block(&d->grid), searched);
    double sums[4] = {0}; /* of the shares times x, y and z, and of the shares */
    bool touches = false;
    FOR_POINTS (at, own) {
        double cells[3] = {at.i + 0.5, at.j + 0.5, at.k + 0.5};
        const double distance = (double)formula_sample(d, body->shape, cells, 0, 1).distance;
        if (isnan(distance))
            refuse_non_finite(d, body->shape, cells, 0);
        const double share = fmin(fmax(1 - distance, 0), 2);
        sums[3] += share;
        FOR_AXES (axis, &d->grid) {
            sums[axis] += share * cells[axis];
            touches |= share > 0 && (cells[axis] < 1 || cells[axis] > n[axis] - 1);
        }
    }
    domain_share_fault(d);
    ranks_sum(d->e, sums, 4);
    FOR_AXES (axis, &d->grid)
        body->pivot[axis] = sums[3] > 0 ? sums[axis] / sums[3] : n[axis] / 2.0;
    return !ranks_any(d->e, touches) && sums[3] > 0;
}

static Vec3 to_rest(const GridShape *now, Vec3 x) {
    return shape_to_rest(now, x);
}

static Bounds whole_box(const Domain *d) {
    const int *n = d->grid.n;
    return (Bounds){.high = {{n[0], n[1], d->grid.is_2d ? 0 : n[2]}}};
}

/* The part of the shape at rest that is in the box at t = 0. */
static Bounds seen_at_start(const Domain *d, const Body *body) {
    const GridShape now = body_moved(d, body, body->rest, 0);
    return bounds_moved(whole_box(d), &now, to_rest);
}

static Bounds mesh_extent(const Domain *d, Body *body) {
    double low[3], high[3];
    mesh_bounds(&body->shape->mesh, low, high);
    Bounds own;
    for (int axis = 0; axis < 3; axis++) {
        own.low.x[axis] = domain_to_cells(d, low, axis);
        own.high.x[axis] = domain_to_cells(d, high, axis);
        body->pivot[axis] = (own.low.x[axis] + own.high.x[axis]) / 2;
    }
    const Bounds seen = seen_at_start(d, body);
    FOR_AXES (axis, &d->grid)
        if (!shape_moves(body->shape) && !d->grid.periodic) {
            own.low.x[axis] = fmin(fmax(own.low.x[axis], seen.low.x[axis]), seen.high.x[axis]);
            own.high.x[axis] = fmax(fmin(own.high.x[axis], seen.high.x[axis]), seen.low.x[axis]);
        }
    return own;
}

/* The positions at rest that this rank asks about. A shape that moves or is rotated may be seen
 * from anywhere, and so may one among particles, which any rank can release at any place. */
static Bounds needed_here(const Domain *d, const Body *body) {
    enum { MARGIN = 10 }; /* cells; a probe's rays go the furthest */
    const Shape *s = body->shape;
    const bool is_local = !shape_moves(s) && !quantity_is_nonzero(s->rotate.degrees) &&
                          d->scene->particles.count == 0;
    const Box block = grid_block(&d->grid);
    Bounds needed;
    for (int axis = 0; axis < 3; axis++) {
        const bool is_cut =
            is_local && grid_is_split(&d->grid, axis) && !domain_is_periodic(d, axis);
        const double offset =
            is_cut ? quantity_at_time(d, quantity_along(&s->offset, axis), 0) / d->h : 0;
        needed.low.x[axis] = is_cut && !domain_touches_side(d, axis, 0)
                                 ? block.low[axis] - MARGIN - offset
                                 : -(double)INFINITY;
        needed.high.x[axis] = is_cut && !domain_touches_side(d, axis, 1)
                                  ? block.high[axis] + MARGIN - offset
                                  : (double)INFINITY;
    }
    return needed;
}

/* Sets the body's counts and first node, for the part of the extent that this rank needs. A lattice
 * is refused if all the ranks together could not hold it in full, since it would take too long to
 * bake. */
static bool plan_lattice(const Domain *d, Body *body, Bounds extent, Lattice *lattice) {
    const double margin = shape_has_mesh(body->shape) ? fmax(5, body->band + 2) : 0;
    const Bounds needed = needed_here(d, body);
    double nodes = 1, first[3] = {0}, own_first[3] = {0};
    *lattice = (Lattice){{1, 1, 1}, .spacing = d->h};
    FOR_AXES (axis, &d->grid) {
        first[axis] = floor(extent.low.x[axis] - margin) + 0.5;
        const double count = fmax(ceil(extent.high.x[axis] + margin) - first[axis] + 0.5, 1);
        const double from = fmin(fmax(floor(needed.low.x[axis] - first[axis]), 0), count - 1);
        const double to = fmin(fmax(ceil(needed.high.x[axis] - first[axis]), from + 1), count);
        body->baked.low.x[axis] = first[axis] - 0.5;
        body->baked.high.x[axis] = first[axis] - 0.5 + count;
        own_first[axis] = first[axis] + from;
        nodes *= to - from;
        lattice->before[axis] = (int)fmin(from, INT32_MAX / 4);
        lattice->after[axis] = (int)fmin(count - to, INT32_MAX / 4);
        lattice->n[axis] = (int)fmin(to - from, INT32_MAX);
    }
    domain_to_metres(d, first, lattice->origin);
    body->rest.p = vec3_of((Real)own_first[0], (Real)own_first[1], (Real)own_first[2]);
    for (int axis = 0; axis < 3; axis++)
        body->rest.counts[axis] = lattice->n[axis];
    const double bytes = nodes * sizeof(Real[4]), ranks = engine_ranks(d->e);
    return (nodes / ranks < INT32_MAX && bytes / ranks < (double)host_free_bytes()) ||
           error_set(d->fault, WISP_BAD_INPUT,
                     "%s: this shape spans %d×%d×%d cells, which are too many to sample; make it "
                     "smaller, or lower domain.resolution",
                     shape_has_mesh(body->shape) ? body->shape->file
                     : body->shape->sdf.formula  ? body->shape->sdf.formula->place
                                                 : "sdf",
                     lattice->n[0], lattice->n[1], lattice->n[2]);
}

static void node_position(const double first[3], Point node, double cells[3]) {
    for (int axis = 0; axis < 3; axis++)
        cells[axis] = first[axis] + point_along(node, axis);
}

/* Of its nodes at or under the surface. If there is none, they hold just its first node. */
static Bounds window_bounds(const Window *w) {
    const Box solid = box_points(w->bricks.solid) > 0 ? w->bricks.solid : box_of(1, 1, 1);
    Bounds b;
    for (int axis = 0; axis < 3; axis++) {
        b.low.x[axis] = w->first[axis] + solid.low[axis];
        b.high.x[axis] = w->first[axis] + solid.high[axis] - 1;
    }
    return b;
}

/* A formula must be finite only where it is in the box. */
static void check_finite(const Domain *d, const Body *body, const Window *w, const GridShape *now,
                         double t) {
    const int *n = body->rest.counts;
    const Box nodes = w->bricks.has_non_finite ? box_of(n[0], n[1], n[2]) : box_of(0, 0, 0);
    const Vec3 size = vec3_of((Real)d->grid.n[0], (Real)d->grid.n[1], (Real)d->grid.n[2]);
    FOR_POINTS (node, nodes) {
        double cells[3];
        node_position(w->first, node, cells);
        const Vec3 x =
            shape_from_rest(now, vec3_of((Real)cells[0], (Real)cells[1], (Real)cells[2]));
        if (domain_ok(d) && point_is_within(x, vec3_of(0, 0, 0), size) &&
            isnan(formula_sample(d, body->shape, cells, w->time, 1).distance))
            refuse_non_finite(d, body->shape, cells, t);
    }
}

/* The samples of a box of nodes, i first. */
typedef struct {
    Box box;
    DistanceSample *samples;
} DenseSamples;

static DistanceSample *dense_at(const DenseSamples *dense, Point node) {
    int64_t index = 0;
    for (int axis = 2; axis >= 0; axis--)
        index = index * box_length(dense->box, axis) +
                int_min(point_along(node, axis), dense->box.high[axis] - 1) - dense->box.low[axis];
    return &dense->samples[index];
}

static DistanceSample dense_sample(const void *self, Point node) {
    return *dense_at(self, node);
}

/* One row of bricks at a time. */
static void sample_mesh(const Body *body, const Mesh *mesh, const Lattice *lattice, BrickMap *map) {
    const Domain *d = map->d;
    Pool pool = {0};
    DenseSamples rows = {
        .samples = pool_host(
            d->e, &pool, lattice->n[0] * (int64_t)sizeof(DistanceSample[BRICK_SIDE][BRICK_SIDE]),
            NULL)};
    DistanceQuery *query = mesh_distance_open(mesh, lattice, band_of(body), d->fault);
    const Box bricks = domain_ok(d) ? map->bricks : box_of(0, 0, 0);
    FOR_POINTS (brick, bricks) {
        const int j = BRICK_SIDE * brick.j, k = BRICK_SIDE * brick.k;
        rows.box = box_intersection(
            map->nodes, (Box){{0, j, k}, {lattice->n[0], j + BRICK_SIDE, k + BRICK_SIDE}});
        Box starts = rows.box;
        starts.high[0] = brick.i == 0;
        FOR_POINTS (at, starts)
            mesh_distance_row(query, at.j, at.k, dense_at(&rows, at));
        brick_map_sample(map, brick, dense_sample, &rows);
    }
    mesh_distance_close(query);
    pool_free(d->e, &pool);
}

typedef struct {
    const Domain *d;
    const Body *body;
    Window *w;
} FormulaNodes;

static DistanceSample formula_node(const void *self, Point node) {
    const FormulaNodes *f = self;
    double cells[3];
    const Shape *s = f->body->shape;
    node_position(f->w->first, node, cells);
    const DistanceSample now = formula_sample(f->d, s, cells, f->w->time, band_of(f->body));
    if (shape_deforms(s) && fabsf(now.distance) < 1) {
        const double dt = 0.01 / f->d->scene->time.fps;
        const DistanceSample next = formula_sample(f->d, s, cells, f->w->time + dt, 2);
        f->w->speed =
            fmax(f->w->speed, fabs((double)(next.distance - now.distance)) * f->d->h / dt);
    }
    return now;
}

/* `known` holds the samples of an earlier window, or is NULL. Only the bricks that are new to
 * window w are evaluated. */
static void sample_formula(const Body *body, Window *w, BrickMap *map, const BrickMap *known,
                           const double known_first[3]) {
    FOR_POINTS (brick, map->bricks) {
        int old[3] = {0};
        bool is_known = known != NULL;
        for (int axis = 0; axis < 3 && is_known; axis++) {
            const double index =
                point_along(brick, axis) + (w->first[axis] - known_first[axis]) / BRICK_SIDE;
            is_known = index >= 0 && index < map->bricks.high[axis];
            old[axis] = is_known ? (int)index : 0;
        }
        if (is_known)
            brick_map_copy(map, brick, known, point_of(old[0], old[1], old[2]));
        else
            brick_map_sample(map, brick, formula_node, &(FormulaNodes){map->d, body, w});
    }
}

/* A formula's samples, made true distances. Those that are not finite stay so. */
static BrickMap redistanced(const BrickMap *from) {
    const Domain *d = from->d;
    Pool pool = {0};
    const DenseSamples all = {
        from->nodes,
        pool_host(d->e, &pool, box_points(from->nodes) * (int64_t)sizeof(DistanceSample), NULL)};
    BrickMap map = brick_map_create(d, from->nodes.high, (double)from->band);
    if (domain_ok(d)) {
        FOR_POINTS (at, all.box) {
            const DistanceSample s = brick_map_at(from, at);
            *dense_at(&all, at) = isnan(s.distance) ? (DistanceSample){.distance = map.band} : s;
        }
        distances_reinitialize(all.samples, all.box.high);
        FOR_POINTS (at, all.box)
            if (isnan(brick_map_at(from, at).distance))
                *dense_at(&all, at) = brick_map_at(from, at);
        FOR_POINTS (brick, map.bricks)
            brick_map_sample(&map, brick, dense_sample, &all);
    }
    pool_free(d->e, &pool);
    return map;
}

static void upload(const Body *body, Window *w, const BrickMap *map) {
    const bool is_too_rough = body->band > 0 && body->shape->kind == SHAPE_SDF;
    BrickMap exact = is_too_rough ? redistanced(map) : (BrickMap){0};
    bricks_upload(&w->bricks, is_too_rough ? &exact : map);
    brick_map_free(&exact);
}

/* Of the solid on all ranks. If there is none, they hold just the lattice's first node. */
static Bounds joined_bounds(const Domain *d, const Body *body, const Window *w) {
    const bool has_solid = box_points(w->bricks.solid) > 0;
    const Bounds own = window_bounds(w);
    double ends[2][3];
    for (int axis = 0; axis < 3; axis++) {
        ends[0][axis] = has_solid ? -own.low.x[axis] : -(double)INFINITY;
        ends[1][axis] = has_solid ? own.high.x[axis] : -(double)INFINITY;
    }
    ranks_max(d->e, (double *)ends, 6);
    Bounds all = {0};
    FOR_AXES (axis, &d->grid) {
        const double first = body->baked.low.x[axis] + 0.5;
        all.low.x[axis] = isfinite(ends[0][axis]) ? -ends[0][axis] : first;
        all.high.x[axis] = isfinite(ends[1][axis]) ? ends[1][axis] : first;
    }
    return all;
}

static Window bake_window(const Domain *d, const Body *body, const Lattice *lattice) {
    const Vec3 first = body->rest.p;
    Window w = {.first = {(double)first.x, (double)first.y, (double)first.z}};
    BrickMap map = brick_map_create(d, lattice->n, band_of(body));
    if (body->shape->kind == SHAPE_SDF)
        sample_formula(body, &w, &map, NULL, NULL);
    else
        sample_mesh(body, &body->shape->mesh, lattice, &map);
    upload(body, &w, &map);
    brick_map_free(&map);
    return w;
}

/* A mesh, or a formula that does not move, needs only one window. */
static void bake_once(const Domain *d, Pool *pool, Body *body, Bounds extent, bool is_enclosed) {
    Lattice lattice;
    const Window w =
        plan_lattice(d, body, extent, &lattice) ? bake_window(d, body, &lattice) : (Window){0};
    body->rest.samples = pool_keep(d->e, pool, w.bricks.samples).view;
    body->rest.bricks = pool_keep(d->e, pool, w.bricks.table).view;
    body->bounds = joined_bounds(d, body, &w);
    const GridShape now = body_moved(d, body, body->rest, 0);
    if (!is_enclosed)
        check_finite(d, body, &w, &now, 0);
    domain_share_fault(d);
}

/* The furthest that the box reaches from its centre along one axis of the shape, at any angle of
 * the rotation. Seen from the shape, the box's corners move in circles. */
static double rotation_extent(const Domain *d, const Shape *s, int axis) {
    const double *k = s->rotate.axis, length = hypot(hypot(k[0], k[1]), k[2]);
    const double cosine = fabs(k[axis]) / length, sine = sqrt(fmax(1 - cosine * cosine, 0));
    const Bounds box = whole_box(d);
    double most = 0;
    for (int corner = 0; corner < 8; corner++) {
        double along = 0, square = 0;
        for (int b = 0; b < 3; b++) {
            const double x = box.high.x[b] / (corner >> b & 1 ? 2 : -2);
            along += x * k[b] / length;
            square += x * x;
        }
        most = fmax(most, fabs(along) * cosine + sqrt(fmax(square - along * along, 0)) * sine);
    }
    return most;
}

static void release_windows(Engine *e, void *object) {
    struct Windows *all = object;
    for (int slot = 0; slot < 2; slot++)
        bricks_free(e, &all->slots[slot].bricks);
    brick_map_free(&all->values);
    mesh_interval_free(&all->interval);
}

static void create_windows(const Domain *d, Pool *pool, Body *body, bool is_enclosed) {
    const Shape *s = body->shape;
    struct Windows *all = pool_host(d->e, pool, sizeof *all, release_windows);
    if (!all)
        return;
    all->is_enclosed = is_enclosed;
    all->h = d->h;
    Bounds extent = seen_at_start(d, body);
    FOR_AXES (axis, &d->grid) {
        all->slides[axis] = quantity_is_nonzero(s->rotate.degrees) ||
                            quantity_depends_on_time(quantity_along(&s->offset, axis));
        if (!all->slides[axis])
            continue;
        all->half[axis] = WINDOW_MARGIN + (quantity_depends_on_time(s->rotate.degrees)
                                               ? rotation_extent(d, s, axis)
                                               : (extent.high.x[axis] - extent.low.x[axis]) / 2);
        extent.low.x[axis] = 0;
        extent.high.x[axis] = 2 * all->half[axis] + WINDOW_STRIDE;
    }
    plan_lattice(d, body, extent, &(Lattice){0});
    all->slots[0].first[0] = all->slots[1].first[0] = (double)NAN;
    domain_share_fault(d);
    if (domain_ok(d))
        body->windows = all;
}

/* The box around a formula's solid, as seen at every other cell of `searched`. */
static Bounds formula_extent(const Domain *d, const Shape *s, Bounds searched) {
    Bounds found = {searched.high, searched.low};
    Box nodes = box_of(1, 1, 1);
    FOR_AXES (axis, &d->grid)
        nodes.high[axis] = (int)(searched.high.x[axis] - searched.low.x[axis]) / 2 + 1;
    FOR_POINTS (at, nodes) {
        double cells[3];
        for (int axis = 0; axis < 3; axis++)
            cells[axis] = searched.low.x[axis] + 2 * point_along(at, axis);
        if (formula_sample(d, s, cells, 0, 2).distance < 1.8F)
            for (int axis = 0; axis < 3; axis++) {
                found.low.x[axis] = fmin(found.low.x[axis], cells[axis]);
                found.high.x[axis] = fmax(found.high.x[axis], cells[axis]);
            }
    }
    return found;
}

static bool moves_along(const Shape *s, int axis) {
    const double *k = s->rotate.axis;
    return quantity_depends_on_time(quantity_along(&s->offset, axis)) ||
           (quantity_is_nonzero(s->rotate.degrees) &&
            (k[(axis + 1) % 3] != 0 || k[(axis + 2) % 3] != 0));
}

/* A formula wraps round a periodic axis if its solid ends within half a period of the box. It is
 * then baked whole, like a mesh, so it must also end along each axis on which it moves. Returns
 * whether it wraps at all, and then sets the extent to bake. */
static bool choose_wraps(const Domain *d, Body *body, Bounds *extent) {
    Bounds searched = whole_box(d);
    FOR_AXES (axis, &d->grid) {
        searched.low.x[axis] -= d->grid.n[axis] / 2.0 * body->wraps[axis];
        searched.high.x[axis] += d->grid.n[axis] / 2.0 * body->wraps[axis];
    }
    const Bounds found = formula_extent(d, body->shape, searched);
    *extent = seen_at_start(d, body);
    bool wraps = false, can_bake = found.low.x[0] <= found.high.x[0];
    FOR_AXES (axis, &d->grid) {
        const bool ends = found.low.x[axis] > searched.low.x[axis] &&
                          found.high.x[axis] < searched.high.x[axis] - 2;
        wraps |= body->wraps[axis] &= ends;
        can_bake &= ends || !moves_along(body->shape, axis);
        if (ends) {
            extent->low.x[axis] = found.low.x[axis] - band_of(body) - 2;
            extent->high.x[axis] = found.high.x[axis] + band_of(body) + 2;
        }
    }
    FOR_AXES (axis, &d->grid)
        body->wraps[axis] &= can_bake;
    return wraps && can_bake;
}

void sdf_bake(const Domain *d, Pool *pool, Body *body) {
    const Shape *s = body->shape;
    if (s->series) {
        mesh_extent(d, body);
        memset(body->wraps, 0, sizeof body->wraps);
        create_windows(d, pool, body, true);
        return;
    }
    if (shape_has_mesh(s)) {
        bake_once(d, pool, body, mesh_extent(d, body), true);
        return;
    }
    const bool is_placed = vector_quantity_is_nonzero(&s->offset) ||
                           quantity_is_nonzero(s->rotate.degrees) || shape_moves(s);
    const bool is_enclosed =
        is_placed && find_centroid(d, body, grid_cells(&d->grid)) && !shape_deforms(s);
    FOR_AXES (axis, &d->grid)
        body->wraps[axis] &= !shape_deforms(s);
    Bounds whole;
    if (d->grid.periodic && !shape_deforms(s) && choose_wraps(d, body, &whole))
        bake_once(d, pool, body, whole, is_enclosed);
    else if (s->is_free)
        bake_once(d, pool, body, whole_box(d), is_enclosed);
    else if (shape_moves(s))
        create_windows(d, pool, body, is_enclosed);
    else
        bake_once(d, pool, body, seen_at_start(d, body), is_enclosed);
}

void sdf_find_center(const Domain *d, Body *body) {
    const Shape *s = body->shape;
    if (s->kind != SHAPE_SDF || vector_quantity_is_nonzero(&s->offset) ||
        quantity_is_nonzero(s->rotate.degrees) || shape_moves(s))
        return;
    const GridShape now = body_at(d, body, 0);
    find_centroid(d, body, body_box(d, body, &now, 2));
}

static bool is_window_of(const Window *w, const double first[3], double time) {
    return w->first[0] == first[0] && w->first[1] == first[1] && w->first[2] == first[2] &&
           w->time == time;
}

typedef struct {
    BrickMap ends[2];
    float share;
} BlendedMaps;

static DistanceSample blended_node(const void *self, Point node) {
    const BlendedMaps *maps = self;
    DistanceSample s = brick_map_at(&maps->ends[0], node);
    const DistanceSample to = brick_map_at(&maps->ends[1], node);
    s.distance += maps->share * (to.distance - s.distance);
    for (int axis = 0; axis < 3; axis++)
        s.normal[axis] += maps->share * (to.normal[axis] - s.normal[axis]);
    const float length = hypotf(hypotf(s.normal[0], s.normal[1]), s.normal[2]);
    for (int axis = 0; axis < 3 && length > 0; axis++)
        s.normal[axis] /= length;
    return s;
}

/* Between two meshes with other triangles, it blends their distances. */
static void sample_series(const Body *body, const MeshInterval *interval, Window *w,
                          BrickMap *map) {
    const Domain *d = map->d;
    const int *n = body->rest.counts;
    Lattice lattice = {{n[0], n[1], n[2]}, .spacing = d->h};
    domain_to_metres(d, w->first, lattice.origin);
    w->speed = mesh_interval_travel(interval) * body->shape->series->fps;
    mesh_interval_shift(interval, w->drift);
    for (int axis = 0; axis < 3; axis++)
        w->drift[axis] *= (axis < grid_dimensions(&d->grid)) * body->shape->series->fps;
    if (mesh_interval_is_matched(interval)) {
        Mesh mesh = {0};
        if (mesh_interval_blend(interval, &mesh, d->fault))
            sample_mesh(body, &mesh, &lattice, map);
        mesh_free(&mesh);
        return;
    }
    BlendedMaps maps = {.share = (float)interval->share};
    for (int end = 0; end < 2; end++) {
        maps.ends[end] = brick_map_create(d, n, band_of(body));
        sample_mesh(body, &interval->meshes[end], &lattice, &maps.ends[end]);
    }
    FOR_POINTS (brick, map->bricks)
        brick_map_sample(map, brick, blended_node, &maps);
    brick_map_free(&maps.ends[0]);
    brick_map_free(&maps.ends[1]);
}

/* Kernels may read the window even after a fault of the scene, so it is filled whatever that says.
 * Only a lack of memory can stop it, and then no kernel may run. */
static void fill_window(const Domain *d, const Body *body, Window *w, const double first[3],
                        double time) {
    struct Windows *all = body->windows;
    Domain baking = *d;
    WispError lack = {0};
    baking.fault = &lack;
    BrickMap map = brick_map_create(&baking, body->rest.counts, band_of(body));
    memcpy(w->first, first, sizeof w->first);
    w->time = time;
    w->speed = 0;
    const bool reuses = all->values.table && !shape_deforms(body->shape);
    if (!body->shape->series)
        sample_formula(body, w, &map, reuses ? &all->values : NULL, all->values_first);
    else if (mesh_interval_seek(&all->interval, body->shape->series, time, d->fault))
        sample_series(body, &all->interval, w, &map);
    upload(body, w, &map);
    brick_map_free(&all->values);
    all->values = map;
    all->values.d = NULL;
    memcpy(all->values_first, first, sizeof all->values_first);
    if (lack.status != WISP_OK)
        engine_fail(d->e, lack.status, "a moving sdf", "%s", lack.message);
}

void sdf_update_window(const Domain *d, const Body *body, GridShape *now, double t) {
    struct Windows *all = body->windows;
    const Bounds box = whole_box(d);
    const Vec3 centre = shape_to_rest(now, vec3_scaled(bounds_corner(&box, 7), (Real)0.5));
    double first[3];
    for (int axis = 0; axis < 3; axis++) {
        const double low = (double)vec3_along(centre, axis) - all->half[axis];
        first[axis] = all->slides[axis] ? WINDOW_STRIDE * floor(low / WINDOW_STRIDE) + 0.5
                                        : (double)vec3_along(body->rest.p, axis);
    }
    const double time = shape_deforms(body->shape) ? t : 0;
    if (!is_window_of(&all->slots[all->newest], first, time))
        all->newest ^= 1;
    Window *w = &all->slots[all->newest];
    if (!is_window_of(w, first, time))
        fill_window(d, body, w, first, time);
    now->p = vec3_of((Real)first[0], (Real)first[1], (Real)first[2]);
    now->samples = w->bricks.samples.view;
    now->bricks = w->bricks.table.view;
    if (!all->is_enclosed)
        check_finite(d, body, w, now, t);
}

static const Window *window_of(const Body *body, const GridShape *now) {
    const Window *slots = body->windows->slots;
    return &slots[now->bricks.address == slots[1].bricks.table.view.address];
}

Bounds sdf_window_bounds(const Body *body, const GridShape *now) {
    return window_bounds(window_of(body, now));
}

Vec3 sdf_window_drift(const Body *body, const GridShape *now) {
    return vec3_from(window_of(body, now)->drift);
}

double sdf_window_speed(const Body *body, const GridShape *now) {
    return window_of(body, now)->speed;
}

/* A formula may also jump, which its bounds show. */
double sdf_window_travel(const Body *body, const GridShape *before, const GridShape *after) {
    const Window *from = window_of(body, before), *to = window_of(body, after);
    if (from->time == to->time)
        return 0;
    const Bounds old = window_bounds(from), new = window_bounds(to);
    double travel =
        1.25 * fmax(from->speed, to->speed) * fabs(to->time - from->time) / body->windows->h;
    for (int axis = 0; axis < 3; axis++)
        travel = fmax(travel, fmax(fabs(new.low.x[axis] - old.low.x[axis]),
                                   fabs(new.high.x[axis] - old.high.x[axis])) -
                                  1);
    return fmax(travel, 0.01);
}
