/* Checks of the operations that an engine may optimise: sampling, chains, and tags within a box. */
#include "app/selftest/host_field.h"
#include "app/selftest/stencils_kernels.h"
#include "base/text.h"

typedef struct {
    View view;
    Real *values;
} TestField;

/* Whole numbers up to 8, ghosts and all, so that sums of them are exact. */
static TestField random_field(Trial *t, const Grid *g) {
    const View view = field_zeros(t->e, &t->pool, g);
    const TestField field = {view, trial_get_field(t, g, view)};
    for (int64_t n = 0; n < field_array(g, view).count; n++)
        field.values[n - field_first(g)] = (Real)round(8 * trial_uniform(t));
    trial_put_field(t, g, view, field.values);
    return field;
}

/* The reference for a long shift: wraps and clamps the position, and weights each corner around it.
 */
static Real sample_by_corners(const Sampling *s, const Real *field, Point at, const double *shift) {
    int lowest[3] = {0};
    double fraction[3] = {0}, value = 0;
    FOR_AXES (axis, &s->grid) {
        const int n = s->grid.n[axis], last = n + (s->location == axis);
        double x = point_along(at, axis) + shift[axis];
        x -= vec3_along(s->period, axis) > 0 ? n * floor((x + 0.5) / n) : 0;
        x = fmin(fmax(x, -1), last);
        lowest[axis] = int_min((int)floor(x), last - 1);
        fraction[axis] = x - lowest[axis];
    }
    for (int corner = 0; corner < 1 << grid_dimensions(&s->grid); corner++) {
        double weight = 1;
        int c = 0;
        FOR_AXES (axis, &s->grid) {
            weight *= corner >> axis & 1 ? fraction[axis] : 1 - fraction[axis];
            c += (lowest[axis] + (corner >> axis & 1)) * grid_step(&s->grid, axis);
        }
        value += weight * (double)field[c];
    }
    return (Real)value;
}

/* Within the simplex, each neighbour's weight is the shift toward it. */
static Real sample_by_length(const Sampling *s, const Real *field, Point at, const double *shift) {
    const int c = grid_index(&s->grid, at);
    double length = 0, simplex = 0;
    FOR_AXES (axis, &s->grid) {
        const int toward = (shift[axis] < 0 ? -1 : 1) * grid_step(&s->grid, axis);
        length += fabs(shift[axis]);
        simplex += fabs(shift[axis]) * (double)field[c + toward];
    }
    simplex += (1 - length) * (double)field[c];
    const double share = fmin(fmax(4 * (1 - length), 0), 1);
    return (Real)(share * simplex + (1 - share) * (double)sample_by_corners(s, field, at, shift));
}

/* Displacements that are smooth or random in alternate rows, from a fraction of a cell to far
 * outside the box. They are odd multiples of 1/16 cell, which are exact and never end on a grid
 * point or a periodic boundary. */
static TestField random_displacement(Trial *t, const Grid *g, Box box) {
    static const double reaches[] = {0.3, 0.3, 2, 2, 0.3, 400};
    const TestField displacement = random_field(t, g);
    const double phase = 9 * trial_uniform(t);
    FOR_POINTS (at, box) {
        const int kind = (at.j + at.k) % COUNT_OF(reaches);
        const double share = kind % 2 ? trial_uniform(t) : sin(0.1 * at.i + at.j + phase);
        displacement.values[grid_index(g, at)] =
            (Real)((2 * floor(8 * reaches[kind] * share) + 1) / 16);
    }
    trial_put_field(t, g, displacement.view, displacement.values);
    return displacement;
}

static TestField repeating_field(Trial *t, const Grid *g, Vec3 period) {
    const View view = random_field(t, g).view;
    FOR_AXES (axis, g)
        if (vec3_along(period, axis) > 0)
            field_wrap(t->e, g, view, axis);
    return (TestField){view, trial_get_field(t, g, view)};
}

static void check_lookups(Trial *t, Grid g, int location, Vec3 period) {
    Box box = grid_cells(&g);
    if (location < grid_dimensions(&g))
        box.high[location]++;
    const TestField values = repeating_field(t, &g, period);
    const TestField displacement[3] = {random_displacement(t, &g, box),
                                       random_displacement(t, &g, box),
                                       random_displacement(t, &g, box)};
    const LookArgs args = {{g, location, period, values.view, -3},
                           {displacement[0].view, displacement[1].view, displacement[2].view},
                           random_field(t, &g).view};
    if (!engine_ok(t->e))
        return;
    LAUNCH(t->e, stencil_look, box, &args);
    const Real *value = trial_get_field(t, &g, args.value);
    FOR_POINTS (at, box) {
        const int c = grid_index(&g, at);
        double shift[3];
        for (int axis = 0; axis < 3; axis++)
            shift[axis] = -3 * (double)displacement[axis].values[c];
        trial_compare(t, value[c], sample_by_length(&args.sampling, values.values, at, shift), 8);
    }
}

static void check_sampling(Trial *t) {
    static const int64_t cells[][3] = {{1, 1, 3}, {37, 5, 6}, {300, 7, 1}};
    for (int n = 0; n < COUNT_OF(cells); n++)
        for (int location = 0; location < 4; location++) {
            const Grid g = field_grid(cells[n], cells[n][2] > 1 ? 3 : 2);
            check_lookups(t, g, location, vec3_of(0, 0, 0));
            check_lookups(t, g, location, vec3_of((Real)g.n[0], 0, g.is_2d ? 0 : (Real)g.n[2]));
        }
}

/* The ghost cells that `spread` reads. */
static void wrap_by_loop(const Grid *g, Real *field) {
    FOR_POINTS (at, grid_cells(g))
        FOR_AXES (axis, g) {
            const int c = grid_index(g, at), period = g->n[axis] * grid_step(g, axis);
            if (point_along(at, axis) == 0)
                field[c + period] = field[c];
            if (point_along(at, axis) == g->n[axis] - 1)
                field[c - period] = field[c];
        }
}

static double spread(const Grid *g, Real *to, const Real *from, int outer) {
    double sum = 0;
    FOR_POINTS (at, grid_cells(g)) {
        const int c = grid_index(g, at);
        to[c] = from[c - outer] - 2 * from[c + outer] + from[c + 1];
        sum += (double)to[c];
    }
    return sum;
}

/* Sweeps back and forth between two fields, so that each overwrites what the last has read. */
static void check_chain(Trial *t, Grid g, int sweeps, bool is_periodic) {
    const TestField x[2] = {random_field(t, &g), random_field(t, &g)};
    const Scalar result = pool_scalar(t->e, &t->pool);
    const int axis = grid_dimensions(&g) - 1, outer = grid_step(&g, axis);
    Box pairs = grid_cells(&g);
    pairs.high[axis] /= 2;
    if (!engine_ok(t->e))
        return;
    double sum = 0;
    engine_chain(t->e);
    for (int n = 0; n < sweeps; n++) {
        const SweepCheckArgs args = {g, x[n % 2].view, x[1 - n % 2].view, .outer = outer};
        if (is_periodic) {
            field_wrap_axes(t->e, &g, args.from, 7);
            wrap_by_loop(&g, x[n % 2].values);
        }
        if (n + 1 < sweeps)
            LAUNCH(t->e, stencil_spread, grid_cells(&g), &args);
        else
            REDUCE(t->e, result, stencil_spread_pairs, pairs, &args);
        sum = spread(&g, x[1 - n % 2].values, x[n % 2].values, outer);
    }
    engine_unchain(t->e);
    trial_compare(t, scalar_read(t->e, result), sum, 1);
    const Real *got = trial_get_field(t, &g, x[sweeps % 2].view);
    FOR_POINTS (at, grid_cells(&g))
        trial_compare(t, got[grid_index(&g, at)], x[sweeps % 2].values[grid_index(&g, at)], 1);
}

static void check_chains(Trial *t) {
    for (int is_periodic = 0; is_periodic < 2; is_periodic++) {
        check_chain(t, field_grid((int64_t[]){70, 59, 62}, 3), 3, is_periodic);
        check_chain(t, field_grid((int64_t[]){200, 1302, 1}, 2), 6, is_periodic);
        check_chain(t, field_grid((int64_t[]){5, 4, 2}, 3), 2, is_periodic);
    }
    /* So large that an engine may take every other pass backward. */
    check_chain(t, field_grid((int64_t[]){70, 59, 130}, 3), 6, true);
}

static void check_patch(Trial *t, Grid g, Box patch) {
    const TestField from = random_field(t, &g), to = random_field(t, &g),
                    weight = random_field(t, &g);
    const Scalar result = pool_scalar(t->e, &t->pool);
    if (!engine_ok(t->e))
        return;
    FOR_POINTS (at, grid_cells(&g)) {
        const Box point = {{at.i, at.j, at.k}, {at.i + 1, at.j + 1, at.k + 1}};
        if (box_points(patch) > 0 && box_points(box_intersection(point, patch)) == 0)
            weight.values[grid_index(&g, at)] = 1;
    }
    trial_put_field(t, &g, weight.view, weight.values);
    const SweepCheckArgs args = {g, from.view, to.view, 0, 1, weight.view, patch};
    REDUCE(t->e, result, stencil_weigh, grid_cells(&g), &args);
    const Real *got = trial_get_field(t, &g, to.view);
    double sum = 0;
    FOR_POINTS (at, grid_cells(&g)) {
        const int c = grid_index(&g, at);
        trial_compare(t, got[c], to.values[c] + from.values[c] * weight.values[c], 1);
        sum += (double)wide_product(from.values[c], weight.values[c]);
    }
    trial_compare(t, scalar_read(t->e, result), sum, 1);
}

static void check_patches(Trial *t) {
    static const Box patches[] = {
        {{0, 0, 0}, {0, 0, 0}}, {{3, 2, 5}, {9, 11, 6}}, {{20, 0, 4}, {99, 7, 99}}};
    for (int n = 0; n < COUNT_OF(patches); n++)
        check_patch(t, field_grid((int64_t[]){33, 20, 29}, 3), patches[n]);
    check_patch(t, field_grid((int64_t[]){150, 90, 1}, 2), (Box){{63, 25, 0}, {65, 50, 1}});
}

static void check_spans_and_dot_on(Trial *t, Grid g) {
    const TestField from = random_field(t, &g), to = random_field(t, &g);
    const Scalar in_spans = pool_scalar(t->e, &t->pool), product = pool_scalar(t->e, &t->pool);
    if (!engine_ok(t->e))
        return;
    const SparseCheckArgs args = {g, from.view, to.view};
    LAUNCH(t->e, stencil_add_in_spans, grid_cells(&g), &args);
    REDUCE(t->e, in_spans, stencil_sum_in_spans, grid_cells(&g), &args);
    REDUCE(t->e, product, stencil_dot, grid_cells(&g), &args);
    const Real *got = trial_get_field(t, &g, to.view);
    double sum = 0, dot = 0;
    FOR_POINTS (at, grid_cells(&g)) {
        const int c = grid_index(&g, at);
        const Real added =
            row_span_holds(stencil_span(&args, at.j, at.k), at.i) ? from.values[c] : 0;
        trial_compare(t, got[c], to.values[c] + added, 1);
        sum += (double)added;
        dot += (double)wide_product(from.values[c], to.values[c] + added);
    }
    trial_compare(t, scalar_read(t->e, in_spans), sum, 1);
    trial_compare(t, scalar_read(t->e, product), dot, 1);
}

static void check_spans_and_dot(Trial *t) {
    check_spans_and_dot_on(t, field_grid((int64_t[]){33, 20, 29}, 3));
    check_spans_and_dot_on(t, field_grid((int64_t[]){300, 90, 1}, 2));
}

const Check stencil_checks[] = {{"kernel: sampling", check_sampling, 2},
                                {"kernel: chains", check_chains, 0},
                                {"kernel: tags within a box", check_patches, 0},
                                {"kernel: spans of rows, and dot", check_spans_and_dot, 0},
                                {0}};
