#include "physics/balance.h"

/* Host copies, indexed as the fields are. */
typedef struct {
    const Flow *f;
    Real *r, *open[3], *wall[3];
    double courant, target;
    double stirring; /* Σ |what the walls push into a cell| */
    bool *seen;
    Point *cells; /* of one region */
} Survey;

static Real opening(const Survey *s, Point at, int direction) {
    const Grid *g = &s->f->grid;
    const int axis = direction / 2;
    return s->open[axis] ? s->open[axis][grid_index(g, at) + direction % 2 * grid_step(g, axis)]
                         : 1;
}

/* Gathers the cells that are joined to the first, and returns how many; 0 if they reach an open
 * side. */
static int64_t flood(const Survey *s, Point first) {
    const Grid *g = &s->f->grid;
    int64_t count = 1;
    bool vents = false;
    s->cells[0] = first;
    s->seen[grid_index(g, first)] = true;
    for (int64_t n = 0; n < count; n++)
        FOR_DIRECTIONS (direction, g) {
            const int axis = direction / 2, length = g->n[axis];
            if (opening(s, s->cells[n], direction) == 0)
                continue;
            Point next = direction_moved(s->cells[n], direction);
            const int along = point_along(next, axis), side = flow_side(s->f, axis, direction % 2);
            const bool leaves = along < 0 || along == length;
            vents |= leaves && side == SIDE_OPEN;
            next = point_moved(next, axis, (along + length) % length - along);
            if ((!leaves || side == SIDE_PERIODIC) && !s->seen[grid_index(g, next)]) {
                s->seen[grid_index(g, next)] = true;
                s->cells[count++] = next;
            }
        }
    return vents ? 0 : count;
}

/* By the obstacles, in the residual's units. */
static double pushed_into(const Survey *s, Point at) {
    const Grid *g = &s->f->grid;
    double inflow = 0, open = 0;
    FOR_DIRECTIONS (direction, g)
        if (s->open[direction / 2]) {
            const int axis = direction / 2,
                      face = grid_index(g, at) + direction % 2 * grid_step(g, axis);
            inflow += (direction % 2 ? -1 : 1) *
                      (double)((1 - s->open[axis][face]) * s->wall[axis][face]);
            open += (double)s->open[axis][face];
        }
    return open > 0 ? inflow / s->courant : 0;
}

static bool is_wholly_open(const Survey *s, Point at) {
    bool open = true;
    FOR_DIRECTIONS (direction, &s->f->grid)
        open &= opening(s, at, direction) == 1;
    return open;
}

/* Where one obstacle slides on another, the faces that they share leave an error of a few cells'
 * worth, and may shut in a sliver. A piston's whole face pushes one way. */
static bool is_real(const Survey *s, int64_t count, double sum) {
    double net = 0, gross = 0;
    bool is_sliver = true;
    for (int64_t n = 0; n < count; n++) {
        is_sliver &= !is_wholly_open(s, s->cells[n]);
        net += pushed_into(s, s->cells[n]);
        gross += fabs(pushed_into(s, s->cells[n]));
    }
    const double least = s->target * sqrt((double)count);
    return fabs(sum) > least && (fabs(sum - net) > least || (!is_sliver && fabs(net) > gross / 4 &&
                                                             fabs(net) > s->stirring / 10));
}

/* The residual sums to (h/dt) Σ (inward speed) over the region's faces. */
static void level(const Survey *s, int64_t count, Balance *balance) {
    const Flow *f = s->f;
    Imbalance own = {0};
    double sum = 0, x[3];
    for (int64_t n = 0; n < count; n++) {
        sum += (double)s->r[grid_index(&f->grid, s->cells[n])];
        flow_position(f, AT_CENTERS, s->cells[n], x);
        for (int axis = 0; axis < 3; axis++)
            own.at[axis] += x[axis] / (double)count;
    }
    for (int64_t n = 0; n < count; n++)
        s->r[grid_index(&f->grid, s->cells[n])] -= (Real)(sum / (double)count);
    own.rate = sum * s->courant * pow(f->h, grid_dimensions(&f->grid) - 1);
    balance->norm = hypot(balance->norm, sum / sqrt((double)count));
    if (fabs(own.rate) > fabs(balance->worst.rate) && is_real(s, count, sum))
        balance->worst = own;
}

Balance balance_regions(const Flow *f, View residual, double courant, double target) {
    const Grid *g = &f->grid;
    const Array all = field_array(g, residual);
    const Box cells = grid_cells(g);
    Pool pool = {0};
    Survey s = {f, .r = field_download(f->e, &pool, &f->grid, residual), .courant = courant,
                .target = target};
    FOR_AXES (axis, g)
        if (f->solids.present) {
            s.open[axis] = field_download(f->e, &pool, &f->grid, f->solids.open.along[axis]);
            s.wall[axis] = field_download(f->e, &pool, &f->grid, f->solids.velocity.along[axis]);
        }
    s.seen = pool_host(f->e, &pool, all.count, NULL);
    s.cells = pool_host(f->e, &pool, box_points(cells) * (int64_t)sizeof *s.cells, NULL);
    Balance balance = {.rest = (double)NAN};
    if (engine_ok(f->e)) {
        double squares = 0;
        FOR_POINTS (at, box_within(f->near_solids, cells))
            s.stirring += fabs(pushed_into(&s, at));
        FOR_POINTS (at, cells) {
            const int64_t count = s.seen[grid_index(g, at)] ? 0 : flood(&s, at);
            if (count > 0)
                level(&s, count, &balance);
            squares += pow((double)s.r[grid_index(g, at)], 2);
        }
        balance.rest = sqrt(squares);
        field_upload(f->e, g, residual, s.r);
    }
    pool_free(f->e, &pool);
    return balance;
}
