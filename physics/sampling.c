#include "physics/sampling.h"

#include <stdlib.h>

#include "base/host.h"
#include "base/text.h"
#include "geometry/tighten.h"

/* Cells from the surface within which distances are kept. */
static double band_of(const Body *body) {
    return fmax(4, body->reach + 1) + (double)body->rest.hollow;
}

static double formula_at(const Flow *f, const Shape *s, const double cells[3]) {
    double x[3] = {0};
    FOR_AXES (axis, &f->grid)
        x[axis] = f->scene->grid.origin[axis] + cells[axis] * f->h;
    return flow_value(f, s->sdf, x, 0);
}

/* Any formula's value over its slope is a distance near its zero. A difference to one side gives
 * the crease in the middle of a thin sheet the slope of that side. */
static DistanceSample formula_sample(const Flow *f, const Shape *s, double cells[3], double band) {
    const double value = formula_at(f, s, cells), step = 0x1p-16;
    double slope[3] = {0}, length = 0;
    FOR_AXES (axis, &f->grid) {
        cells[axis] += step;
        slope[axis] = (formula_at(f, s, cells) - value) / step;
        cells[axis] -= step;
        length = hypot(length, slope[axis]);
    }
    if (!(fabs(value) < band * length))
        return (DistanceSample){.distance = (float)(value > 0 ? band : -band)};
    return (DistanceSample){
        (float)(value / length),
        {(float)(slope[0] / length), (float)(slope[1] / length), (float)(slope[2] / length)}};
}

/* Its centre is that of its part in the box, which for a thin sheet is that of the cells nearby.
 * Gives whether that part keeps clear of the sides. */
static bool find_centre(const Flow *f, Body *body) {
    const int *n = f->grid.n;
    double sum[3] = {0}, total = 0;
    bool clear = true;
    for (int64_t c = 0; c < box_points(grid_cells(&f->grid)); c++) {
        const int64_t at[3] = {c % n[0], c / n[0] % n[1], c / n[0] / n[1]};
        double cells[3] = {(double)at[0] + 0.5, (double)at[1] + 0.5, (double)at[2] + 0.5};
        const double share =
            fmin(fmax(1 - (double)formula_sample(f, body->shape, cells, 1).distance, 0), 2);
        total += share;
        FOR_AXES (axis, &f->grid) {
            sum[axis] += share * cells[axis];
            clear &= share == 0 || (at[axis] > 0 && at[axis] < n[axis] - 1);
        }
    }
    FOR_AXES (axis, &f->grid)
        body->pivot[axis] = total > 0 ? sum[axis] / total : n[axis] / 2.0;
    return clear && total > 0;
}

static Vec3 to_rest(const GridShape *now, Vec3 x) {
    return shape_to_rest(now, x);
}

static Bounds whole_box(const Flow *f) {
    const int *n = f->grid.n;
    return (Bounds){{0, 0, 0}, {n[0], n[1], f->grid.flat ? 0 : n[2]}};
}

/* The part of the shape at rest that the scene's frames bring into the box. */
static Bounds ever_inside(const Flow *f, const Body *body) {
    enum { LOOKS = 1000 };
    const double duration = f->scene->time.frames / f->scene->time.fps;
    Bounds all = {{0}, {0}};
    for (int look = 0; look <= (shape_moves(body->shape) ? LOOKS : 0); look++) {
        const GridShape now = body_at(f, body, duration * look / LOOKS);
        const Bounds seen = bounds_moved(whole_box(f), &now, to_rest);
        FOR_AXES (axis, &f->grid) {
            all.low[axis] = look ? fmin(all.low[axis], seen.low[axis]) : seen.low[axis];
            all.high[axis] = look ? fmax(all.high[axis], seen.high[axis]) : seen.high[axis];
        }
    }
    return all;
}

static Bounds formula_extent(const Flow *f, Body *body) {
    const bool is_placed =
        vector_matters(&body->shape->offset) || quantity_matters(body->shape->rotate.degrees);
    return !is_placed || find_centre(f, body) ? whole_box(f) : ever_inside(f, body);
}

static Bounds mesh_extent(const Flow *f, Body *body) {
    double low[3], high[3];
    mesh_bounds(&body->shape->mesh, low, high);
    Bounds own;
    for (int axis = 0; axis < 3; axis++) {
        own.low[axis] = flow_cells(f, low, axis);
        own.high[axis] = flow_cells(f, high, axis);
        body->pivot[axis] = (own.low[axis] + own.high[axis]) / 2;
    }
    const Bounds seen = ever_inside(f, body);
    FOR_AXES (axis, &f->grid)
        if (!shape_moves(body->shape)) {
            own.low[axis] = fmin(fmax(own.low[axis], seen.low[axis]), seen.high[axis]);
            own.high[axis] = fmax(fmin(own.high[axis], seen.high[axis]), seen.low[axis]);
        }
    return own;
}

/* Sets the body's counts and first node. A formula need not mean anything outside the box. */
static bool lay_out(const Flow *f, Body *body, Bounds extent, Lattice *lattice) {
    const double margin = body->shape->kind == SHAPE_MESH ? fmax(5, body->reach + 2) : 0;
    double nodes = 1, first[3] = {0};
    *lattice = (Lattice){{1, 1, 1}, .spacing = f->h};
    FOR_AXES (axis, &f->grid) {
        first[axis] = floor(extent.low[axis] - margin) + 0.5;
        const double count = fmax(ceil(extent.high[axis] + margin) - first[axis] + 0.5, 1);
        nodes *= count;
        lattice->n[axis] = (int)fmin(count, INT32_MAX);
        lattice->origin[axis] = f->scene->grid.origin[axis] + first[axis] * f->h;
    }
    body->rest.p = vec3_of((Real)first[0], (Real)first[1], (Real)first[2]);
    for (int axis = 0; axis < 3; axis++)
        body->rest.counts[axis] = lattice->n[axis];
    const double bytes = nodes * (sizeof(DistanceSample) + 2 * sizeof(Real[4]));
    return (nodes < INT32_MAX && bytes < (double)host_free_bytes()) ||
           error_set(
               f->fault, WISP_BAD_INPUT,
               "%s: as it moves, this shape spans %d×%d×%d cells, whose distances need %s; make "
               "it or its travel smaller",
               body->shape->kind == SHAPE_MESH ? body->shape->file
               : body->shape->sdf.formula      ? body->shape->sdf.formula->place
                                               : "sdf",
               lattice->n[0], lattice->n[1], lattice->n[2], text_of_bytes(bytes).text);
}

static void node_position(const GridShape *s, int64_t node, double cells[3]) {
    const int64_t at[3] = {node % s->counts[0], node / s->counts[0] % s->counts[1],
                           node / s->counts[0] / s->counts[1]};
    for (int axis = 0; axis < 3; axis++)
        cells[axis] = (double)vec3_along(s->p, axis) + (double)at[axis];
}

/* A slice through a slanted surface is further from it within its own plane. */
static DistanceSample flattened(DistanceSample s, float band) {
    const float length = hypotf(s.normal[0], s.normal[1]);
    if (!(fabsf(s.distance) < band * length))
        return (DistanceSample){.distance = s.distance > 0 ? band : -band};
    return (DistanceSample){s.distance / length, {s.normal[0] / length, s.normal[1] / length, 0}};
}

/* Uploads the samples, and draws the bounds in to those at or under the surface. */
static void keep(const Flow *f, Pool *pool, Body *body, const DistanceSample *samples,
                 int64_t count) {
    Real(*reals)[4] = error_calloc(f->fault, count, sizeof *reals);
    Bounds *b = &body->bounds;
    bool found = false;
    for (int64_t n = 0; reals && n < count; n++) {
        const DistanceSample s =
            f->grid.flat ? flattened(samples[n], (float)band_of(body)) : samples[n];
        double cells[3];
        node_position(&body->rest, n, cells);
        reals[n][0] = (Real)s.distance;
        for (int axis = 0; axis < 3; axis++) {
            reals[n][1 + axis] = (Real)s.normal[axis];
            if (s.distance < 1) {
                b->low[axis] = found ? fmin(b->low[axis], cells[axis]) : cells[axis];
                b->high[axis] = found ? fmax(b->high[axis], cells[axis]) : cells[axis];
            }
        }
        found |= s.distance < 1;
    }
    if (reals) {
        const Array kept = array_if_room(f->e, 4 * count, sizeof(Real), f->fault);
        array_upload(f->e, kept, reals);
        body->rest.samples = pool_keep(f->e, pool, kept).view;
    }
    free(reals);
}

void sampling_fill(const Flow *f, Pool *pool, Body *body) {
    const Shape *s = body->shape;
    Lattice lattice;
    if (!lay_out(f, body, s->kind == SHAPE_MESH ? mesh_extent(f, body) : formula_extent(f, body),
                 &lattice))
        return;
    const int64_t count = (int64_t)lattice.n[0] * lattice.n[1] * lattice.n[2];
    DistanceSample *samples = error_calloc(f->fault, count, sizeof *samples);
    if (samples && s->kind == SHAPE_MESH)
        mesh_distance(&s->mesh, &lattice, band_of(body), samples, f->fault);
    for (int64_t n = 0; samples && s->kind == SHAPE_SDF && n < count; n++) {
        double cells[3];
        node_position(&body->rest, n, cells);
        samples[n] = formula_sample(f, s, cells, band_of(body));
    }
    if (samples && s->kind == SHAPE_SDF && body->reach > 0)
        distances_tighten(samples, lattice.n);
    if (samples && f->fault->status == WISP_OK)
        keep(f, pool, body, samples, count);
    free(samples);
}
