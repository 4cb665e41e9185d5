#include "physics/smoke/compatibility.h"

#include "engine/scaling.h"
#include "physics/smoke/sealed_regions.h"

/* Host copies, indexed as the fields are. */
typedef struct {
    const Flow *f;
    Real *r, *open[3], *wall[3];
    double courant, target;
    double stirring; /* Σ |what the walls push into a cell| */
} Survey;

/* Sums over the cells of one sealed region. */
typedef struct {
    double cells, residual, position[3];
    double net, gross; /* of what the walls push into them, and of its magnitude */
    bool has_whole_cell;
} RegionSums;

static Real opening(const Survey *s, Point at, int direction) {
    const Grid *g = &s->f->grid;
    const int axis = direction / 2;
    return s->open[axis] ? s->open[axis][grid_index(g, at) + direction % 2 * grid_step(g, axis)]
                         : 1;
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

static void add_cell(const Survey *s, Point at, RegionSums *sums) {
    const double pushed = pushed_into(s, at);
    double x[3];
    flow_position(s->f, AT_CENTERS, at, x);
    for (int axis = 0; axis < 3; axis++)
        sums->position[axis] += x[axis];
    sums->cells++;
    sums->residual += (double)s->r[grid_index(&s->f->grid, at)];
    sums->net += pushed;
    sums->gross += fabs(pushed);
    sums->has_whole_cell |= is_wholly_open(s, at);
}

/* Where one obstacle slides on another, the faces that they share leave an error of a few cells'
 * worth, and may shut in a sliver. A piston's whole face pushes one way. */
static bool is_real(const Survey *s, const RegionSums *sums) {
    const double least = s->target * sqrt(sums->cells), net = fabs(sums->net);
    return fabs(sums->residual) > least &&
           (fabs(sums->residual - sums->net) > least ||
            (sums->has_whole_cell && net > sums->gross / 4 && net > s->stirring / 10));
}

/* The residual sums to (h/dt) Σ (inward speed) over the region's faces. */
static void judge_region(const Survey *s, const RegionSums *sums, Balance *balance) {
    const Flow *f = s->f;
    Imbalance own = {.rate =
                         sums->residual * s->courant * pow(f->h, grid_dimensions(&f->grid) - 1)};
    for (int axis = 0; axis < 3; axis++)
        own.at[axis] = sums->position[axis] / sums->cells;
    balance->norm = hypot(balance->norm, sums->residual / sqrt(sums->cells));
    if (fabs(own.rate) > fabs(balance->worst.rate) && is_real(s, sums))
        balance->worst = own;
}

/* `sums` is indexed by label, and starts as zeros. */
static Balance remove_means(const Survey *s, const Regions *regions, RegionSums *sums) {
    const Grid *g = &s->f->grid;
    const Box cells = grid_cells(g);
    Balance balance = {0};
    FOR_POINTS (at, cells)
        if (regions_label(regions, at) > 0)
            add_cell(s, at, &sums[regions_label(regions, at)]);
    for (int label = 1; label <= regions->count; label++)
        judge_region(s, &sums[label], &balance);
    const double scale = scaling_for(s->target);
    double squares = 0;
    FOR_POINTS (at, cells) {
        const RegionSums *own = &sums[regions_label(regions, at)];
        Real *r = &s->r[grid_index(g, at)];
        *r -= own->cells > 0 ? (Real)(own->residual / own->cells) : 0;
        squares += pow(scale * (double)*r, 2);
    }
    balance.rest = sqrt(squares) / scale;
    return balance;
}

Balance balance_regions(const Flow *f, View residual, double courant, double target) {
    const Grid *g = &f->grid;
    Pool pool = {0};
    Survey s = {f, .r = field_download(f->e, &pool, g, residual), .courant = courant,
                .target = target};
    FOR_AXES (axis, g)
        if (f->solids.present) {
            s.open[axis] = field_download(f->e, &pool, g, f->solids.open.along[axis]);
            s.wall[axis] = field_download(f->e, &pool, g, f->solids.velocity.along[axis]);
        }
    const Regions regions = regions_find(f, &pool);
    RegionSums *sums = pool_host(f->e, &pool, (regions.count + 1) * (int64_t)sizeof *sums, NULL);
    Balance balance = {.rest = (double)NAN};
    if (engine_ok(f->e)) {
        FOR_POINTS (at, box_within(f->near_solids, grid_cells(g)))
            s.stirring += fabs(pushed_into(&s, at));
        balance = remove_means(&s, &regions, sums);
        field_upload(f->e, g, residual, s.r);
    }
    pool_free(f->e, &pool);
    return balance;
}
