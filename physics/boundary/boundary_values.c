#include "physics/boundary/boundary_values.h"

#include "physics/evaluate.h"
#include "physics/quadrature.h"

static bool varies_in_space(Quantity q) {
    return q.formula && q.formula->uses_space;
}

static Box lines_of(const Domain *d, const BoundaryValues *v) {
    if (!varies_in_space(v->given))
        return box_of(1, 1, 1);
    return domain_touches_side(d, v->axis, v->end) ? grid_lines(&d->grid, v->axis)
                                                   : box_of(0, 0, 0);
}

/* Each rank evaluates only its own part of a side. */
static void take_maxima(const Domain *d, const BoundaryValues *v, double *values, int count) {
    if (!varies_in_space(v->given))
        return;
    ranks_max(d->e, values, count);
    domain_share_fault(d);
}

/* The mean over a face of `value` times the magnitude of `weight`. */
typedef struct {
    const Domain *d;
    Quantity value, weight;
    double t, x[3];
    int across[2]; /* the face's axes */
    int axes_left, pieces;
} FaceMean;

static double face_mean(FaceMean *m);

static double face_mean_at(const void *self, double along) {
    FaceMean inner = *(const FaceMean *)self;
    inner.x[inner.across[--inner.axes_left]] = along;
    return face_mean(&inner);
}

/* It keeps just inside the face, where a formula may jump at the edge. */
static double face_mean(FaceMean *m) {
    if (m->axes_left == 0)
        return quantity_at(m->d, m->value, m->x, m->t) *
               fabs(quantity_at(m->d, m->weight, m->x, m->t));
    const double middle = m->x[m->across[m->axes_left - 1]], half = m->d->h / 2 * (1 - 1e-9);
    return quadrature_mean(face_mean_at, m, middle - half, middle + half, m->pieces);
}

static bool is_inflow_face(const Domain *d, const BoundaryValues *v, Point at) {
    bool is_face = d->sides[v->axis][v->end] == SIDE_INFLOW && varies_in_space(v->given) &&
                   (v->location == v->axis || v->location == AT_CENTERS);
    FOR_AXES (axis, &d->grid)
        is_face &= axis == v->axis ||
                   (point_along(at, axis) >= 0 && point_along(at, axis) < d->grid.n[axis]);
    return is_face;
}

/* A scalar is weighted by the flow that carries it in. A side of a 3D box that changes in each step
 * gets fewer samples. */
static double inflow_mean(const Domain *d, const BoundaryValues *v, const double x[3], double t) {
    const Quantity one = {.value = 1};
    const Quantity speed =
        quantity_along(&d->scene->domain.sides[v->axis][v->end].velocity, v->axis);
    FaceMean m = {d,
                  v->given,
                  one,
                  t,
                  {x[0], x[1], x[2]},
                  {v->axis == 0 ? 1 : 0, v->axis == 2 ? 1 : 2},
                  grid_dimensions(&d->grid) - 1,
                  quantity_depends_on_time(v->given) && !d->grid.is_2d ? 1 : 4};
    if (v->location != AT_CENTERS || !varies_in_space(speed))
        return face_mean(&m);
    FaceMean flow = m, carried = m;
    flow.value = one;
    flow.weight = carried.weight = speed;
    const double total = face_mean(&flow);
    return total > 0 ? face_mean(&carried) / total : face_mean(&m);
}

static Point ghost_of(const Domain *d, const BoundaryValues *v, Point line) {
    return point_moved(line_start(line, v->axis), v->axis, v->end ? d->grid.n[v->axis] : -1);
}

static double value_at(const Domain *d, const BoundaryValues *v, Point line, double t) {
    double x[3];
    domain_position(d, v->location, ghost_of(d, v, line), x);
    return is_inflow_face(d, v, ghost_of(d, v, line)) ? inflow_mean(d, v, x, t)
                                                      : quantity_at(d, v->given, x, t);
}

/* Sets the values at t, or if dt > 0 their change from t to t + dt. */
static void update(const Domain *d, const BoundaryValues *v, SideValues *to, double t, double dt) {
    if (!v->staging)
        return;
    const Box lines = lines_of(d, v);
    Real *value = v->staging;
    double most[2] = {-(double)INFINITY, -(double)INFINITY}; /* of −value, and of the value */
    FOR_POINTS (line, lines) {
        *value = (Real)(value_at(d, v, line, t + dt) - (dt > 0 ? value_at(d, v, line, t) : 0));
        most[0] = fmax(most[0], -(double)*value);
        most[1] = fmax(most[1], (double)*value++);
    }
    take_maxima(d, v, most, 2);
    to->low = -most[0];
    to->high = most[1];
    to->uniform = box_points(lines) > 0 ? v->staging[0] : 0;
    if (to->per_line.count > 0)
        array_upload(d->e, to->per_line, v->staging);
}

BoundaryValues boundary_values_create(const Domain *d, Pool *pool, Quantity given, int location,
                                      int axis, int end) {
    BoundaryValues v = {given, location, axis, .end = end};
    const int64_t lines = box_points(lines_of(d, &v));
    v.staging = pool_host(d->e, pool, lines * (int64_t)sizeof(Real), NULL);
    if (varies_in_space(given))
        v.now.per_line = pool_zeros(d->e, pool, lines);
    if (varies_in_space(given) && quantity_depends_on_time(given))
        v.change.per_line = pool_zeros(d->e, pool, lines);
    update(d, &v, &v.now, 0, 0);
    return v;
}

void boundary_values_set_time(const Domain *d, BoundaryValues *v, double t) {
    if (quantity_depends_on_time(v->given))
        update(d, v, &v->now, t, 0);
}

void boundary_values_set_change(const Domain *d, BoundaryValues *v, double t, double dt) {
    if (quantity_depends_on_time(v->given))
        update(d, v, &v->change, t, dt);
}

double boundary_values_greatest(const Domain *d, const BoundaryValues *v, double t) {
    const Box lines = quantity_depends_on_time(v->given) ? lines_of(d, v) : box_of(0, 0, 0);
    double greatest = fmax(-v->now.low, v->now.high), x[3];
    FOR_POINTS (line, lines) {
        domain_position(d, v->location, ghost_of(d, v, line), x);
        greatest = fmax(greatest, fabs(quantity_at(d, v->given, x, t)));
    }
    if (quantity_depends_on_time(v->given))
        take_maxima(d, v, &greatest, 1);
    return greatest;
}
