#include "engine/kernel.h"
#include "physics/noise.h"
#include "physics/obstacles/cut_cells.h"
#include "physics/obstacles/shapes.h"
#include "physics/smoke/shares.h"

typedef struct {
    Grid grid;
    CutCells cut_cells;
    Shares shares;
    View q, excess;
    int holds;
    Real held, low, high; /* the value that it holds, and the range of the field */
    Real added;
    Real released;  /* in all, over the volume of a cell */
    Scalar covered; /* the open volume over which that is spread */
    int has_noise;
    View noise; /* some field in either case */
} EmitArgs;

INLINE Real emit_factor(const EmitArgs *a, Point at) {
    const Real factor = AT(a->noise, grid_index(&a->grid, at));
    return a->has_noise ? factor : 1;
}

KERNEL_SUM_BY(emit_covered_volume, EmitArgs, TAG(cut_cells.present, 2)) {
    return wide_product(share_at(&a->shares, at) * emit_factor(a, at),
                        cell_volume(&a->cut_cells, grid_index(&a->grid, at)));
}

typedef struct {
    EmitArgs emit;
    Grid coarse;
    View volume; /* of its cells */
    int shift;
} EmitOnDetailArgs;

KERNEL_SUM(emit_covered_volume_on_detail, EmitOnDetailArgs) {
    const Point parent = point_of(at.i >> a->shift, at.j >> a->shift, at.k >> a->shift);
    return wide_product(share_at(&a->emit.shares, at) * emit_factor(&a->emit, at),
                        AT(a->volume, grid_index(&a->coarse, parent)));
}

/* What is added is divided among the fluid that the cell holds at that moment. */
INLINE Real emitted_value(const EmitArgs *a, Point at, Real added) {
    const int c = grid_index(&a->grid, at);
    const Real share = share_at(&a->shares, at), open = cell_volume(&a->cut_cells, c);
    const Real before = AT(a->q, c),
               limited = share_hold(before, share, a->held * emit_factor(a, at), a->low, a->high);
    const Real q = (a->holds & (share > 0) & (open > 0)) ? limited : before;
    return q + added * emit_factor(a, at) * share * open /
                   real_max(open + AT(a->excess, c), open / 16 + REAL_MIN);
}

KERNEL_BY(emit_scalar, EmitArgs, TAGS(holds, 2, cut_cells.present, 2)) {
    AT(a->q, grid_index(&a->grid, at)) = emitted_value(a, at, a->added);
}

/* The same with any release; sums what it adds. */
KERNEL_SUM_BY(emit_and_sum, EmitArgs, TAG(cut_cells.present, 2)) {
    const int c = grid_index(&a->grid, at);
    const Real covered = a->released != 0 ? (Real)SCALAR_AS(Wide, a->covered) : 0;
    const Real before = AT(a->q, c),
               after = emitted_value(a, at, a->added + (covered > 0 ? a->released / covered : 0));
    AT(a->q, c) = after;
    return wide_product(after - before, cell_volume(&a->cut_cells, c) + AT(a->excess, c));
}

typedef struct {
    Grid grid;
    View to;
    Real amount;
    Noise layers[2];
} EmitNoiseArgs;

/* It never quite reaches 0, so that a small release has somewhere to go. */
KERNEL(emit_noise, EmitNoiseArgs) {
    const Vec3 x = position_of(&a->grid, AT_CENTERS, at);
    const Real noise = noise_at(&a->layers[0], x).x + noise_at(&a->layers[1], x).x;
    AT(a->to, grid_index(&a->grid, at)) =
        real_max(1 + a->amount * real_clamp(noise, -1, 1), (Real)1e-6);
}

typedef struct {
    Grid grid;
    CutCells cut_cells;
    GridShape shape;
    Vec3 low, high; /* a box that holds it */
    View source;
    Real speed;
} BlowArgs;

INLINE int is_in_domain(const Grid *g, Vec3 x) {
    int is_in = 1;
    FOR_AXES (axis, g) {
        const Real along = vec3_along(x, axis), length = (Real)grid_length(g, axis);
        is_in &= (g->periodic >> axis & 1) | ((along > 0) & (along < length));
    }
    return is_in;
}

/* A hat of the distance gives the area of the surface in a cell. What lies on a side of the domain
 * blows nothing into it. Sums the rate. */
KERNEL_SUM(emit_volume, BlowArgs) {
    const int c = grid_index(&a->grid, at);
    const Vec3 x = position_of(&a->grid, AT_CENTERS, at), margin = vec3_of(2, 2, 2);
    const Surface s = shape_surface(&a->shape, x);
    const Real area = real_max(1 - real_abs(s.distance), 0);
    const int blows = point_is_within(x, vec3_minus(a->low, margin), vec3_plus(a->high, margin)) &
                      is_in_domain(&a->grid, vec3_moved(x, s.normal, (Real)0.1 - s.distance));
    const Real rate = blows ? a->speed * area * cell_volume(&a->cut_cells, c) : 0;
    AT(a->source, c) += rate;
    return (Wide)rate;
}
