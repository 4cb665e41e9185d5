#include "physics/boundary/boundary_values.h"

#include "physics/boundary/patches.h"
#include "physics/evaluate.h"
#include "physics/quadrature.h"

static const Side *side_of(const Domain *d, const BoundaryValues *v) {
    return scene_side(d->scene, v->side);
}

static bool is_patched(const Domain *d, const BoundaryValues *v) {
    return side_of(d, v)->patches.count > 0;
}

static bool varies_in_space(Quantity q) {
    return q.formula && q.formula->uses_space;
}

static bool has_lines(const Domain *d, const BoundaryValues *v) {
    return is_patched(d, v) || varies_in_space(v->parts->given);
}

static Box lines_of(const Domain *d, const BoundaryValues *v) {
    if (!has_lines(d, v))
        return box_of(1, 1, 1);
    return domain_touches_side(d, v->side / 2, v->side % 2) ? grid_lines(&d->grid, v->side / 2)
                                                            : box_of(0, 0, 0);
}

/* Each rank evaluates only its own part of a side. */
static void take_maxima(const Domain *d, const BoundaryValues *v, double *values, int count) {
    if (!has_lines(d, v))
        return;
    ranks_max(d->e, values, count);
    domain_share_fault(d);
}

/* The mean over a rectangle of `value` times the magnitude of `weight`. */
typedef struct {
    const Domain *d;
    Quantity value, weight;
    Rectangle piece;
    double t, x[3];
    int across[2]; /* the rectangle's axes */
    int axes_left, pieces;
} FaceMean;

static double face_mean(FaceMean *m);

static double face_mean_at(const void *self, double along) {
    FaceMean inner = *(const FaceMean *)self;
    inner.x[inner.across[--inner.axes_left]] = along;
    return face_mean(&inner);
}

/* It keeps just inside the rectangle, where a formula may jump at the edge. */
static double face_mean(FaceMean *m) {
    if (m->axes_left == 0 || !(varies_in_space(m->value) || varies_in_space(m->weight)))
        return quantity_at(m->d, m->value, m->x, m->t) *
               fabs(quantity_at(m->d, m->weight, m->x, m->t));
    const int axis = m->across[m->axes_left - 1];
    const double low = m->piece.low[axis], high = m->piece.high[axis], inset = 5e-10 * (high - low);
    return quadrature_mean(face_mean_at, m, low + inset, high - inset, m->pieces);
}

/* A side of a 3D box that changes in each step gets fewer samples. */
static double piece_mean(const Domain *d, const BoundaryValues *v, Quantity value, Quantity weight,
                         Rectangle piece, double t) {
    const int axis = v->side / 2;
    FaceMean m = {d,
                  value,
                  weight,
                  piece,
                  t,
                  {piece.low[0], piece.low[1], piece.low[2]},
                  {axis == 0 ? 1 : 0, axis == 2 ? 1 : 2},
                  grid_dimensions(&d->grid) - 1,
                  v->changes && !d->grid.is_2d ? 1 : 4};
    return face_mean(&m);
}

static const Quantity ONE = {.value = 1};

static Quantity normal_speed(const Domain *d, const BoundaryValues *v, int part) {
    return quantity_along(&side_part(side_of(d, v), part)->velocity, v->side / 2);
}

/* A scalar is weighted by the flow that carries it in. */
static double part_mean(const Domain *d, const BoundaryValues *v, int part, Rectangle piece,
                        double t) {
    const Quantity given = v->parts[part].given, speed = normal_speed(d, v, part);
    if (!quantity_is_set(given))
        return 0;
    const double flow =
        v->location == AT_CENTERS && varies_in_space(speed) && varies_in_space(given)
            ? piece_mean(d, v, ONE, speed, piece, t)
            : 0;
    return piece_mean(d, v, given, flow > 0 ? speed : ONE, piece, t) / (flow > 0 ? flow : 1) -
           v->ambient;
}

static Point ghost_of(const Domain *d, const BoundaryValues *v, Point line) {
    const int axis = v->side / 2;
    return point_moved(line_start(line, axis), axis, v->side % 2 ? d->grid.n[axis] : -1);
}

static double point_value(const Domain *d, const BoundaryValues *v, Point line, double t) {
    double x[3];
    domain_position(d, v->location, ghost_of(d, v, line), x);
    return quantity_is_set(v->parts->given) ? quantity_at(d, v->parts->given, x, t) - v->ambient
                                            : 0;
}

static bool is_inflow_face(const Domain *d, const BoundaryValues *v, Point at) {
    bool is_face = side_of(d, v)->type == SIDE_INFLOW && varies_in_space(v->parts->given) &&
                   (v->location == v->side / 2 || v->location == AT_CENTERS);
    FOR_AXES (axis, &d->grid)
        is_face &= axis == v->side / 2 ||
                   (point_along(at, axis) >= 0 && point_along(at, axis) < d->grid.n[axis]);
    return is_face;
}

/* What one line has, as in a GhostSide. */
typedef struct {
    double value, weight;
} Line;

/* The mean of the parts' ghosts is w · last + (1 − w) · value again. But the fluid that enters a
 * face has the value of its inflows alone, and a face that is mostly open counts as open. */
static Line mixed_line(const Domain *d, const BoundaryValues *v, Point line, double t) {
    const Rectangle face = side_piece(d, v->side, v->location, ghost_of(d, v, line));
    double sum = 0, total = 0, open = 0, open_sum = 0;
    FOR_PARTS_OF_SIDE (part, side_of(d, v)) {
        const int rule = v->parts[part].rule;
        Rectangle piece = face;
        double share = rule == GHOST_ZERO_GRADIENT ? 0 : part_share(d, v->side, part, &piece);
        if (share > 0 && rule == GHOST_OPEN) {
            open += share;
            open_sum += share * part_mean(d, v, part, piece, t);
        } else if (share > 0) {
            share *= v->is_carried ? piece_mean(d, v, ONE, normal_speed(d, v, part), piece, t)
                                   : 1 - (double)rule_inner_weight(rule);
            total += share;
            sum += share * part_mean(d, v, part, piece, t);
        }
    }
    if (v->is_carried ? open > 0 && total == 0 : open > 0.5)
        return (Line){open_sum / open, OPEN_WEIGHT};
    return total > 0 ? (Line){sum / total, v->is_carried || fabs(1 - total) < 1e-8 ? 0 : 1 - total}
                     : (Line){0, 1};
}

static Line line_at(const Domain *d, const BoundaryValues *v, Point line, double t) {
    const Point ghost = ghost_of(d, v, line);
    if (is_patched(d, v))
        return mixed_line(d, v, line, t);
    return (Line){.value = is_inflow_face(d, v, ghost)
                               ? part_mean(d, v, 0, side_piece(d, v->side, v->location, ghost), t)
                               : point_value(d, v, line, t)};
}

/* Sets the values at t, or if dt > 0 their change from t to t + dt. */
static void update(const Domain *d, const BoundaryValues *v, SideValues *to, double t, double dt) {
    if (!v->staging)
        return;
    const Box lines = lines_of(d, v);
    Real *value = v->staging;
    double most[2] = {-(double)INFINITY, -(double)INFINITY}; /* of −value, and of the value */
    FOR_POINTS (at, lines) {
        const Line line = line_at(d, v, at, t + dt);
        *value = (Real)(line.value - (dt > 0 ? line_at(d, v, at, t).value : 0));
        most[0] = line.weight < 1 ? fmax(most[0], -(double)*value) : most[0];
        most[1] = line.weight < 1 ? fmax(most[1], (double)*value) : most[1];
        value++ [box_points(lines)] = (Real)line.weight;
    }
    take_maxima(d, v, most, 2);
    to->low = isinf(most[0]) ? 0 : -most[0];
    to->high = isinf(most[1]) ? 0 : most[1];
    to->uniform = box_points(lines) > 0 ? v->staging[0] : 0;
    if (to->per_line.count > 0)
        array_upload(d->e, to->per_line, v->staging);
}

BoundaryValues boundary_values_create(const Domain *d, Pool *pool, int side, int location) {
    const int64_t parts = scene_side(d->scene, side)->patches.count + 1;
    return (BoundaryValues){
        side, location,
        .parts = pool_host(d->e, pool, parts * (int64_t)sizeof(PartCondition), NULL)};
}

void boundary_values_start(const Domain *d, Pool *pool, BoundaryValues *v) {
    if (!v->parts)
        return;
    FOR_PARTS_OF_SIDE (part, side_of(d, v))
        v->changes |= quantity_depends_on_time(v->parts[part].given) ||
                      (v->is_carried && quantity_depends_on_time(normal_speed(d, v, part)));
    const int64_t lines = box_points(lines_of(d, v)), stored = lines * (1 + is_patched(d, v));
    v->staging = pool_host(d->e, pool, 2 * lines * (int64_t)sizeof(Real), NULL);
    if (has_lines(d, v))
        v->now.per_line = pool_zeros(d->e, pool, stored);
    if (has_lines(d, v) && v->changes)
        v->change.per_line = pool_zeros(d->e, pool, stored);
    update(d, v, &v->now, 0, 0);
}

void boundary_values_set_time(const Domain *d, BoundaryValues *v, double t) {
    if (v->changes)
        update(d, v, &v->now, t, 0);
}

void boundary_values_set_change(const Domain *d, BoundaryValues *v, double t, double dt) {
    if (v->changes)
        update(d, v, &v->change, t, dt);
}

double boundary_values_greatest(const Domain *d, const BoundaryValues *v, double t) {
    const Box lines = v->changes ? lines_of(d, v) : box_of(0, 0, 0);
    double greatest = fmax(-v->now.low, v->now.high);
    FOR_POINTS (line, lines)
        greatest = fmax(greatest, fabs(is_patched(d, v) ? mixed_line(d, v, line, t).value
                                                        : point_value(d, v, line, t)));
    if (v->changes)
        take_maxima(d, v, &greatest, 1);
    return greatest;
}

GhostSide boundary_values_side(const Domain *d, const BoundaryValues *v, const SideValues *given,
                               int rule) {
    const bool varies = given && given->per_line.count > 0;
    return (GhostSide){rule, varies * VALUES_VARY | is_patched(d, v) * WEIGHTS_VARY,
                       (varies ? given : &v->now)->per_line.view, given ? given->uniform : 0,
                       .inner_weight = rule_inner_weight(rule)};
}
