#include "physics/smoke/compatibility.h"

#include "engine/scaling.h"
#include "physics/smoke/sealed_regions.h"

/* Host copies, indexed as the fields are. */
typedef struct {
    const Domain *d;
    Real *r, *open[3], *wall[3];
    double courant, target;
    double total_wall_flux; /* Σ |what the walls push into a cell| */
} HostFields;

/* Sums over the cells of one sealed region. */
typedef struct {
    double cells, residual, position[3];
    double net, gross; /* of what the walls push into them, and of its magnitude */
    double whole_cells;
} RegionSums;

static Real aperture(const HostFields *s, Point at, int direction) {
    const Grid *g = &s->d->grid;
    const int axis = direction / 2;
    return s->open[axis] ? s->open[axis][grid_index(g, at) + direction % 2 * grid_step(g, axis)]
                         : 1;
}

/* What moving obstacles push into a cell, in the residual's units. */
static double wall_inflow(const HostFields *s, Point at) {
    const Grid *g = &s->d->grid;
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

static bool is_wholly_open(const HostFields *s, Point at) {
    bool open = true;
    FOR_DIRECTIONS (direction, &s->d->grid)
        open &= aperture(s, at, direction) == 1;
    return open;
}

static void add_cell(const HostFields *s, Point at, RegionSums *sums) {
    const double pushed = wall_inflow(s, at);
    double x[3];
    domain_position(s->d, AT_CENTERS, at, x);
    for (int axis = 0; axis < 3; axis++)
        sums->position[axis] += x[axis];
    sums->cells++;
    sums->residual += (double)s->r[grid_index(&s->d->grid, at)];
    sums->net += pushed;
    sums->gross += fabs(pushed);
    sums->whole_cells += is_wholly_open(s, at);
}

/* Tells a piston from discretisation error. Where one obstacle slides on another, the faces that
 * they share leave an error of a few cells' volume, and may seal off a sliver. A piston's region
 * has whole cells, and its wall fluxes mostly have one sign. */
static bool is_true_imbalance(const HostFields *s, const RegionSums *sums) {
    const double least = s->target * sqrt(sums->cells), net = fabs(sums->net);
    return fabs(sums->residual) > least &&
           (fabs(sums->residual - sums->net) > least ||
            (sums->whole_cells > 0 && net > sums->gross / 4 && net > s->total_wall_flux / 10));
}

/* The residual sums to (h/dt) Σ (inward speed) over the region's faces. */
static void record_imbalance(const HostFields *s, const RegionSums *sums, Compatibility *result) {
    const Domain *d = s->d;
    Imbalance own = {.rate =
                         sums->residual * s->courant * pow(d->h, grid_dimensions(&d->grid) - 1)};
    for (int axis = 0; axis < 3; axis++)
        own.at[axis] = sums->position[axis] / sums->cells;
    result->removed = hypot(result->removed, sums->residual / sqrt(sums->cells));
    if (fabs(own.rate) > fabs(result->worst.rate) && is_true_imbalance(s, sums))
        result->worst = own;
}

/* `sums` is indexed by label, and starts as zeros. */
static Compatibility remove_means(const HostFields *s, const SealedRegions *regions,
                                  RegionSums *sums) {
    const Grid *g = &s->d->grid;
    const Box cells = grid_block(g);
    Compatibility result = {0};
    FOR_POINTS (at, cells)
        if (sealed_region_of(regions, at) > 0)
            add_cell(s, at, &sums[sealed_region_of(regions, at)]);
    ranks_sum(s->d->e, (double *)sums,
              (regions->count + 1) * (int64_t)(sizeof *sums / sizeof(double)));
    for (int label = 1; label <= regions->count; label++)
        record_imbalance(s, &sums[label], &result);
    const double scale = scaling_for(s->target);
    double squares = 0;
    FOR_POINTS (at, cells) {
        const RegionSums *own = &sums[sealed_region_of(regions, at)];
        Real *r = &s->r[grid_index(g, at)];
        *r -= own->cells > 0 ? (Real)(own->residual / own->cells) : 0;
        squares += pow(scale * (double)*r, 2);
    }
    ranks_sum(s->d->e, &squares, 1);
    result.remaining = sqrt(squares) / scale;
    return result;
}

Compatibility enforce_compatibility(const Domain *d, const Obstacles *o, View residual,
                                    double courant, double target) {
    const Grid *g = &d->grid;
    Pool pool = {0};
    HostFields s = {d, .r = field_download(d->e, &pool, g, residual), .courant = courant,
                    .target = target};
    FOR_AXES (axis, g)
        if (o->cut_cells.present) {
            s.open[axis] = field_download(d->e, &pool, g, o->cut_cells.aperture.along[axis]);
            s.wall[axis] = field_download(d->e, &pool, g, o->cut_cells.wall_velocity.along[axis]);
        }
    const SealedRegions regions = sealed_regions_find(d, o, &pool);
    RegionSums *sums = pool_host(d->e, &pool, (regions.count + 1) * (int64_t)sizeof *sums, NULL);
    Compatibility result = {.remaining = (double)NAN};
    if (engine_ok(d->e)) {
        const Box near = grid_own(g, obstacles_points(d, o, AT_CENTERS));
        FOR_POINTS (at, near)
            s.total_wall_flux += fabs(wall_inflow(&s, at));
        ranks_sum(d->e, &s.total_wall_flux, 1);
        result = remove_means(&s, &regions, sums);
        field_upload(d->e, g, residual, s.r);
    }
    pool_free(d->e, &pool);
    return result;
}
