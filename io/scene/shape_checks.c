#include "io/scene/shape_checks.h"

#include <string.h>

typedef struct {
    const WispGrid *grid;
    int64_t budget; /* characters of formulas that may still be evaluated */
    Warnings *warnings;
    bool acts_on_centres; /* as a nozzle does, where smoke acts on any share of a cell */
    bool wraps; /* whether some axis is periodic, so that a shape outside may come round */
} ShapeChecker;

/* A shape's bounds before rotation and offset, in metres. */
typedef struct {
    double low[3], high[3];
    double thinnest, longest;
} Extent;

static Extent cylinder_extent(const Shape *s) {
    const double length =
        hypot(hypot(s->to[0] - s->from[0], s->to[1] - s->from[1]), s->to[2] - s->from[2]);
    Extent e = {.thinnest = fmin(length, 2 * s->radius), .longest = fmax(length, 2 * s->radius)};
    for (int axis = 0; axis < 3; axis++) {
        const double along = (s->to[axis] - s->from[axis]) / length;
        const double rim = s->radius * sqrt(fmax(1 - along * along, 0));
        e.low[axis] = fmin(s->from[axis], s->to[axis]) - rim;
        e.high[axis] = fmax(s->from[axis], s->to[axis]) + rim;
    }
    return e;
}

static Extent extent_of(const Shape *s, int dimensions) {
    if (s->kind == SHAPE_CYLINDER)
        return cylinder_extent(s);
    Extent e = {.thinnest = (double)INFINITY};
    if (shape_has_mesh(s))
        mesh_bounds(&s->mesh, e.low, e.high);
    for (int axis = 0; axis < dimensions; axis++) {
        if (!shape_has_mesh(s)) {
            e.low[axis] = s->kind == SHAPE_BOX ? s->min[axis] : s->center[axis] - s->radius;
            e.high[axis] = s->kind == SHAPE_BOX ? s->max[axis] : s->center[axis] + s->radius;
        }
        e.thinnest = fmin(e.thinnest, e.high[axis] - e.low[axis]);
        e.longest = fmax(e.longest, e.high[axis] - e.low[axis]);
    }
    return e;
}

void shape_bounds(const Shape *s, int dimensions, double low[3], double high[3]) {
    const Extent e = extent_of(s, dimensions);
    memcpy(low, e.low, sizeof e.low);
    memcpy(high, e.high, sizeof e.high);
}

static double shift_along(const Shape *s, int axis) {
    return isnan(s->offset.value[axis]) ? 0 : s->offset.value[axis];
}

static double box_end(const WispGrid *grid, int axis) {
    return grid->origin[axis] + (double)grid->cells[axis] * grid->spacing;
}

/* A rotated shape is bounded by the sphere that it sweeps. An axis along which the shape moves is
 * ignored, since it may enter the box later. */
static bool is_outside(const WispGrid *grid, const Shape *s, const Extent *e) {
    const bool is_ball = s->kind == SHAPE_SPHERE || quantity_is_nonzero(s->rotate.degrees);
    double reach = 0, distance = 0;
    if (s->has_pivot || s->series)
        return false;
    for (int axis = 0; axis < grid->dimensions; axis++) {
        const double half = (e->high[axis] - e->low[axis]) / 2;
        const double middle = e->low[axis] + half + shift_along(s, axis);
        const double gap = fmax(grid->origin[axis] - middle, middle - box_end(grid, axis));
        reach = s->kind == SHAPE_SPHERE ? half : hypot(reach, half);
        if (s->offset.formula[axis])
            continue;
        if (!is_ball && gap >= half)
            return true;
        distance = hypot(distance, fmax(gap, 0));
    }
    return is_ball && distance >= reach;
}

bool shape_misses_box(const WispGrid *grid, const Shape *s) {
    const Extent e = extent_of(s, grid->dimensions);
    return is_outside(grid, s, &e);
}

/* A thin axis-aligned box, such as a layer on the floor, works as long as it contains cell
 * centres. */
static bool is_layer_of_cells(const WispGrid *grid, const Shape *s) {
    if (s->kind != SHAPE_BOX || shape_moves(s) || quantity_is_nonzero(s->rotate.degrees))
        return false;
    for (int axis = 0; axis < grid->dimensions; axis++) {
        const double first = grid->origin[axis] + grid->spacing / 2 - shift_along(s, axis);
        if (ceil((s->min[axis] - first) / grid->spacing - 1e-4) >
            floor((s->max[axis] - first) / grid->spacing + 1e-4))
            return false;
    }
    return true;
}

static void check_emitter(const ShapeChecker *v, const Shape *s, const Node *node) {
    const Extent e = extent_of(s, v->grid->dimensions);
    const double h = v->grid->spacing, least = h * (1 - 1e-9);
    const bool is_small = e.longest < least;
    if (!v->wraps && is_outside(v->grid, s, &e))
        node_warn(node, v->warnings,
                  "this emitter is outside the box, so it does nothing; see domain.size and "
                  "domain.origin");
    else if (v->acts_on_centres && (is_small || (e.thinnest < least && !shape_has_mesh(s) &&
                                                 !is_layer_of_cells(v->grid, s))))
        node_warn(node, v->warnings,
                  "this emitter is %s than a cell (%.3g m against %.3g m), so it may miss their "
                  "centres; enlarge it, or raise domain.resolution",
                  is_small ? "smaller" : "thinner", is_small ? e.longest : e.thinnest, h);
}

/* An SDF formula has no bounds, so it is sampled at the cell centres. A prime stride visits them
 * all in scattered order, and so finds a shape of any size early. */
static bool holds_no_centre(ShapeChecker *v, const Shape *s) {
    static const int64_t STRIDE = 2147483647;
    const Formula *f = s->sdf.formula;
    const int64_t *n = v->grid->cells;
    if (!f)
        return s->sdf.value > 0;
    if ((double)n[0] * (double)n[1] * (double)n[2] >= (double)STRIDE)
        return false;
    const int64_t cells = n[0] * n[1] * n[2], cost = 16 + (int64_t)strlen(f->text);
    for (int64_t tried = 0; tried < cells; tried++) {
        double x[3] = {0};
        int64_t cell = tried * STRIDE % cells;
        for (int axis = 0; axis < v->grid->dimensions; cell /= n[axis++])
            x[axis] = v->grid->origin[axis] + ((double)(cell % n[axis]) + 0.5) * v->grid->spacing -
                      shift_along(s, axis);
        if ((v->budget -= cost) < 0 ||
            !(f->evaluate(f, x, 0) > (v->acts_on_centres ? 2e-4 : 1) * v->grid->spacing))
            return false;
    }
    return true;
}

/* Only warns: a moving region may enter the box later, and a fixed one with no volume is rejected
 * when the run starts. */
static void check_region(ShapeChecker *v, Shape s, const Node *node) {
    const bool moves = shape_moves(&s);
    if (v->wraps && s.kind != SHAPE_SDF)
        return;
    for (int axis = 0; axis < 3; axis++) {
        const Formula *f = s.offset.formula[axis];
        s.offset.value[axis] = f ? f->evaluate(f, v->grid->origin, 0) : s.offset.value[axis];
        s.offset.formula[axis] = NULL;
    }
    if (s.kind != SHAPE_SDF
            ? shape_misses_box(v->grid, &s)
            : moves && !quantity_is_nonzero(s.rotate.degrees) && holds_no_centre(v, &s))
        node_warn(node, v->warnings,
                  "this region is outside the box at t = 0, and particles start only inside it");
}

void scene_warn_about_shapes(const Scene *scene, const Node *root, Warnings *warnings) {
    ShapeChecker v = {&scene->grid, 1 << 27, warnings, scene->model == MODEL_SCHROEDINGER, false};
    for (int axis = 0; axis < scene->grid.dimensions; axis++)
        v.wraps |= scene->domain.sides[axis][0].type == SIDE_PERIODIC;
    const Node *node = node_nearest(root, "emitters")->first;
    for (int n = 0; n < scene->emitters.count; n++, node = node->next) {
        const Shape *s = &scene_emitter(scene, n)->shape;
        if (s->kind != SHAPE_SDF)
            check_emitter(&v, s, node);
        else if (!shape_moves(s) && !quantity_is_nonzero(s->rotate.degrees) &&
                 holds_no_centre(&v, s))
            node_warn(node, warnings,
                      "this emitter is outside the box or smaller than a cell: its 'sdf' is "
                      "negative at no cell's centre, so it may do nothing");
    }
    const Node *region = node_child(node_child(root, "particles"), "region");
    if (region)
        check_region(&v, scene->particles.region, region);
}
