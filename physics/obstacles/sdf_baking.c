#include "physics/obstacles/sdf_baking.h"

#include <stdlib.h>
#include <string.h>

#include "base/system.h"
#include "base/text.h"
#include "physics/evaluate.h"
#include "physics/mesh/redistance.h"

/* A window is the part of the lattice that is baked. It moves in steps of WINDOW_STRIDE cells, and
 * reaches at least WINDOW_MARGIN cells past the box. */
enum { WINDOW_STRIDE = 16, WINDOW_MARGIN = 3 };

typedef struct {
    double first[3]; /* its lowest node, in cells; NaN until it is filled */
    Array samples;   /* on the engine */
    Bounds bounds;
    bool has_solid;      /* whether any node is within those */
    bool has_non_finite; /* whether the formula is not finite at some node */
} Window;

struct Windows {
    Window slots[2]; /* a step needs the shape both before and after its move */
    int newest;
    bool slides[3];         /* along which axes of the shape at rest */
    double half[3];         /* the most that the box reaches from its centre along those */
    bool is_enclosed;       /* whether the shape at rest keeps clear of the box's sides */
    double first[3];        /* the lowest node of `values` */
    DistanceSample *values; /* of the window that was filled last */
    DistanceSample *copy;   /* room to redistance them, if the body has a band */
    Real (*reals)[4];       /* room to upload them */
};

/* Cells from the surface within which distances are kept. */
static double band_of(const Body *body) {
    return fmax(4, body->band + 1) + (double)body->rest.hollow;
}

static double formula_at(const Domain *d, const Shape *s, const double cells[3]) {
    double x[3] = {0};
    domain_to_metres(d, cells, x);
    return s->sdf.formula ? s->sdf.formula->evaluate(s->sdf.formula, x, 0) : s->sdf.value;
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
static DistanceSample formula_sample(const Domain *d, const Shape *s, double cells[3],
                                     double band) {
    const double value = formula_at(d, s, cells), step = 0x1p-16;
    double slope[3] = {0}, length = 0;
    FOR_AXES (axis, &d->grid) {
        cells[axis] += step;
        slope[axis] = (formula_at(d, s, cells) - value) / step;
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

/* Sets the pivot to the centroid of the part of the shape that is in the box. A thin sheet counts
 * the cells next to it. Returns whether that part keeps clear of the sides. */
static bool find_centroid(const Domain *d, Body *body) {
    const int *n = d->grid.n;
    const Box own = grid_block(&d->grid);
    double sums[4] = {0}; /* of the shares times x, y and z, and of the shares */
    bool touches = false;
    FOR_POINTS (at, own) {
        double cells[3] = {at.i + 0.5, at.j + 0.5, at.k + 0.5};
        const double distance = (double)formula_sample(d, body->shape, cells, 1).distance;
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

/* Sets the body's counts and first node, for the part of the extent that this rank needs. The
 * samples are held `copies` times, on the host and the engine together. */
static bool plan_lattice(const Domain *d, Body *body, Bounds extent, int copies, Lattice *lattice) {
    const double margin = body->shape->kind == SHAPE_MESH ? fmax(5, body->band + 2) : 0;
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
    const double bytes = nodes * copies * sizeof(Real[4]);
    return (nodes < INT32_MAX && bytes < (double)host_free_bytes()) ||
           error_set(d->fault, WISP_BAD_INPUT,
                     "%s: this shape spans %d×%d×%d cells, whose distances need %s; make it "
                     "smaller, or lower domain.resolution",
                     body->shape->kind == SHAPE_MESH ? body->shape->file
                     : body->shape->sdf.formula      ? body->shape->sdf.formula->place
                                                     : "sdf",
                     lattice->n[0], lattice->n[1], lattice->n[2], text_of_bytes(bytes).text);
}

static int64_t node_count(const Body *body) {
    const int *n = body->rest.counts;
    return (int64_t)n[0] * n[1] * n[2];
}

static Point node_point(const Body *body, int64_t node) {
    const int *n = body->rest.counts, index = (int)node;
    return point_of(index % n[0], index / n[0] % n[1], index / n[0] / n[1]);
}

static void node_position(const Window *w, Point node, double cells[3]) {
    for (int axis = 0; axis < 3; axis++)
        cells[axis] = w->first[axis] + point_along(node, axis);
}

/* Within the plane of a 2D scene, a slanted surface is further away than it is in 3D. */
static DistanceSample slice_to_2d(DistanceSample s, float band) {
    const float length = hypotf(s.normal[0], s.normal[1]);
    if (!(fabsf(s.distance) < band * length))
        return (DistanceSample){.distance = s.distance > 0 ? band : -band};
    return (DistanceSample){s.distance / length, {s.normal[0] / length, s.normal[1] / length, 0}};
}

/* Uploads the samples through `reals`, and shrinks the bounds to the nodes at or under the surface.
 * A node whose value is not finite counts as far outside the shape. */
static void upload(const Domain *d, const Body *body, Window *w, const DistanceSample *samples,
                   Real (*reals)[4]) {
    const float band = (float)band_of(body);
    Bounds *b = &w->bounds;
    bool found = false;
    w->has_non_finite = false;
    for (int axis = 0; axis < 3; axis++)
        b->low.x[axis] = b->high.x[axis] = w->first[axis];
    for (int64_t n = 0, count = node_count(body); n < count; n++) {
        const bool is_non_finite = isnan(samples[n].distance);
        const DistanceSample s = is_non_finite   ? (DistanceSample){.distance = band}
                                 : d->grid.is_2d ? slice_to_2d(samples[n], band)
                                                 : samples[n];
        w->has_non_finite |= is_non_finite;
        reals[n][0] = (Real)s.distance;
        for (int axis = 0; axis < 3; axis++)
            reals[n][1 + axis] = (Real)s.normal[axis];
        if (s.distance >= 1)
            continue;
        double cells[3];
        node_position(w, node_point(body, n), cells);
        for (int axis = 0; axis < 3; axis++) {
            b->low.x[axis] = found ? fmin(b->low.x[axis], cells[axis]) : cells[axis];
            b->high.x[axis] = found ? fmax(b->high.x[axis], cells[axis]) : cells[axis];
        }
        found = true;
    }
    w->has_solid = found;
    array_upload(d->e, w->samples, reals);
}

static Array new_samples(const Domain *d, Pool *pool, const Body *body) {
    return pool_keep(d->e, pool, array_try_new(d->e, 4 * node_count(body), sizeof(Real), d->fault));
}

/* A formula must be finite only where it is in the box. */
static void check_finite(const Domain *d, const Body *body, const Window *w, const GridShape *now,
                         double t) {
    const Vec3 size = vec3_of((Real)d->grid.n[0], (Real)d->grid.n[1], (Real)d->grid.n[2]);
    for (int64_t n = 0; w->has_non_finite && n < node_count(body) && domain_ok(d); n++) {
        double cells[3];
        node_position(w, node_point(body, n), cells);
        const Vec3 x =
            shape_from_rest(now, vec3_of((Real)cells[0], (Real)cells[1], (Real)cells[2]));
        if (point_is_within(x, vec3_of(0, 0, 0), size) &&
            isnan(formula_sample(d, body->shape, cells, 1).distance))
            refuse_non_finite(d, body->shape, cells, t);
    }
}

/* Copies a formula's samples, and makes them true distances. Those that are not finite stay so. */
static void redistance_samples(const Body *body, DistanceSample *to, const DistanceSample *from) {
    const int64_t count = node_count(body);
    for (int64_t n = 0; n < count; n++)
        to[n] =
            isnan(from[n].distance) ? (DistanceSample){.distance = (float)band_of(body)} : from[n];
    distances_reinitialize(to, body->rest.counts);
    for (int64_t n = 0; n < count; n++)
        if (isnan(from[n].distance))
            to[n] = from[n];
}

/* Moves the host's values to window w. Only the nodes that are new to it are evaluated. */
static void evaluate(const Domain *d, const Body *body, struct Windows *all, const Window *w) {
    const int *n = body->rest.counts;
    const int64_t count = node_count(body);
    Box known = box_of(n[0], n[1], n[2]);
    int64_t offset = 0;
    for (int axis = 2; axis >= 0; axis--) {
        const double moved = w->first[axis] - all->first[axis];
        const int shift = fabs(moved) < n[axis] ? (int)moved : n[axis];
        known.low[axis] = int_max(-shift, 0);
        known.high[axis] = n[axis] - int_max(shift, 0);
        offset = offset * n[axis] + shift;
        all->first[axis] = w->first[axis];
    }
    if (box_points(known) > 0)
        memmove(all->values + (offset < 0 ? -offset : 0), all->values + (offset > 0 ? offset : 0),
                (size_t)(count - llabs(offset)) * sizeof *all->values);
    for (int64_t node = 0; node < count; node++) {
        const Point at = node_point(body, node);
        if (box_points(
                box_intersection(known, (Box){{at.i, at.j, at.k}, {at.i + 1, at.j + 1, at.k + 1}})))
            continue;
        double cells[3];
        node_position(w, at, cells);
        all->values[node] = formula_sample(d, body->shape, cells, band_of(body));
    }
}

static void fill_window(const Domain *d, const Body *body, struct Windows *all, Window *w) {
    evaluate(d, body, all, w);
    if (all->copy)
        redistance_samples(body, all->copy, all->values);
    upload(d, body, w, all->copy ? all->copy : all->values, all->reals);
}

/* The host's room for filling windows. */
static bool allocate(const Domain *d, Pool *pool, const Body *body, struct Windows *all) {
    const int64_t count = node_count(body);
    all->first[0] = all->first[1] = all->first[2] = (double)NAN;
    all->values = pool_host(d->e, pool, count * (int64_t)sizeof *all->values, NULL);
    all->reals = pool_host(d->e, pool, count * (int64_t)sizeof *all->reals, NULL);
    if (body->band > 0 && body->shape->kind == SHAPE_SDF)
        all->copy = pool_host(d->e, pool, count * (int64_t)sizeof *all->copy, NULL);
    return domain_ok(d);
}

/* Of the solid on all ranks. If there is none, they hold just the lattice's first node. */
static Bounds joined_bounds(const Domain *d, const Body *body, const Window *w) {
    double ends[2][3];
    for (int axis = 0; axis < 3; axis++) {
        ends[0][axis] = w->has_solid ? -w->bounds.low.x[axis] : -(double)INFINITY;
        ends[1][axis] = w->has_solid ? w->bounds.high.x[axis] : -(double)INFINITY;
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

static Window bake_window(const Domain *d, Pool *pool, const Body *body, const Lattice *lattice) {
    const Vec3 first = body->rest.p;
    Window w = {{(double)first.x, (double)first.y, (double)first.z},
                .samples = new_samples(d, pool, body)};
    Pool scratch = {0};
    struct Windows all = {0};
    if (allocate(d, &scratch, body, &all)) {
        if (body->shape->kind == SHAPE_SDF)
            fill_window(d, body, &all, &w);
        else if (mesh_distance(&body->shape->mesh, lattice, band_of(body), all.values, d->fault))
            upload(d, body, &w, all.values, all.reals);
    }
    pool_free(d->e, &scratch);
    return w;
}

/* A mesh, or a formula that does not move, needs only one window. */
static void bake_once(const Domain *d, Pool *pool, Body *body, Bounds extent, bool is_enclosed) {
    Lattice lattice;
    const Window w = plan_lattice(d, body, extent, 3, &lattice)
                         ? bake_window(d, pool, body, &lattice)
                         : (Window){0};
    body->rest.samples = w.samples.view;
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

static void create_windows(const Domain *d, Pool *pool, Body *body, bool is_enclosed) {
    const Shape *s = body->shape;
    struct Windows *all = pool_host(d->e, pool, sizeof *all, NULL);
    if (!all)
        return;
    all->is_enclosed = is_enclosed;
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
    Lattice lattice;
    const bool fits = plan_lattice(d, body, extent, 5, &lattice) && allocate(d, pool, body, all);
    for (int slot = 0; fits && slot < 2; slot++)
        all->slots[slot] = (Window){{(double)NAN}, .samples = new_samples(d, pool, body)};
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
        if (formula_sample(d, s, cells, 2).distance < 1.8F)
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
    if (s->kind == SHAPE_MESH) {
        bake_once(d, pool, body, mesh_extent(d, body), true);
        return;
    }
    const bool is_placed =
        vector_quantity_is_nonzero(&s->offset) || quantity_is_nonzero(s->rotate.degrees);
    const bool is_enclosed = is_placed && find_centroid(d, body);
    Bounds whole;
    if (d->grid.periodic && choose_wraps(d, body, &whole))
        bake_once(d, pool, body, whole, is_enclosed);
    else if (shape_moves(s))
        create_windows(d, pool, body, is_enclosed);
    else
        bake_once(d, pool, body, seen_at_start(d, body), is_enclosed);
}

static bool starts_at(const Window *w, const double first[3]) {
    return w->first[0] == first[0] && w->first[1] == first[1] && w->first[2] == first[2];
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
    if (!starts_at(&all->slots[all->newest], first))
        all->newest ^= 1;
    Window *w = &all->slots[all->newest];
    if (!starts_at(w, first)) {
        memcpy(w->first, first, sizeof first);
        fill_window(d, body, all, w);
    }
    now->p = vec3_of((Real)first[0], (Real)first[1], (Real)first[2]);
    now->samples = w->samples.view;
    if (!all->is_enclosed)
        check_finite(d, body, w, now, t);
}

Bounds sdf_window_bounds(const Body *body, const GridShape *now) {
    const Window *slots = body->windows->slots;
    return slots[now->samples.address == slots[1].samples.view.address].bounds;
}
