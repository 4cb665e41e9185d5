#include "tests/support/testing.h"

/* A Poisson problem whose weights the test keeps for itself. */
typedef struct {
    Grid g;
    double top;    /* the weight of the upper y side; the rest are closed */
    double radius; /* of a solid ball in the middle, in cells */
    int shift;     /* of that ball along each axis */
    Multigrid mg;
    Cg cg;
    View x;
    double size; /* of the solution */
} Problem;

static bool is_solid(const Problem *p, Point at) {
    double square = 0;
    FOR_AXES (axis, &p->g)
        square += pow(point_along(at, axis) + 0.5 - p->g.n[axis] / 2.0 - p->shift, 2);
    return square < p->radius * p->radius;
}

/* The weight of a cell's lower face. */
static double weight(const Problem *p, Point at, int axis) {
    const int face = point_along(at, axis);
    if (face == 0 || face == p->g.n[axis])
        return axis == 1 && face > 0 ? p->top : 0;
    return is_solid(p, at) || is_solid(p, point_moved(at, axis, -1)) ? 0 : 1;
}

static View stored_weights(Trial *t, const Problem *p, int axis, View field) {
    Real *w = trial_get_field(t, &p->g, field);
    Box faces = grid_cells(&p->g);
    faces.high[axis]++;
    FOR_POINTS (at, faces)
        w[grid_index(&p->g, at)] =
            (Real)(point_along(at, axis) % p->g.n[axis] == 0 || weight(p, at, axis) > 0);
    trial_put_field(t, &p->g, field, w);
    return field;
}

static Problem *problem(Trial *t, const int64_t cells[3], double top, double radius) {
    Problem *p = trial_host(t, 1, sizeof *p);
    *p = (Problem){
        .g = field_grid(cells, cells[2] > 1 ? 3 : 2), .top = top, .radius = radius, .size = 1};
    Laplacian A = {.grid = p->g, .stored = radius > 0, .side = {[1] = {0, (Real)top}}};
    FOR_AXES (axis, &p->g)
        A.weight[axis] = stored_weights(t, p, axis, field_zeros(t->e, &t->pool, &p->g));
    View v[CG_VECTORS];
    for (int n = 0; n < CG_VECTORS; n++)
        v[n] = field_zeros(t->e, &t->pool, &p->g);
    p->x = field_zeros(t->e, &t->pool, &p->g);
    p->cg = cg_create(t->e, &t->pool, p->g, v);
    multigrid_init(t->e, &t->pool, &p->mg, &A);
    return p;
}

static double laplacian(const Problem *p, const Real *x, Point at) {
    const int c = grid_index(&p->g, at);
    double sum = 0;
    FOR_AXES (axis, &p->g) {
        const int step = grid_step(&p->g, axis);
        sum += weight(p, at, axis) * (double)(x[c] - x[c - step]) +
               weight(p, point_moved(at, axis, 1), axis) * (double)(x[c] - x[c + step]);
    }
    return sum;
}

/* Sets a field to A y for a y with both rough and smooth parts, so that it lies in A's range. */
static Real *right_hand_side(Trial *t, const Problem *p, View field, double *norm) {
    Real *y = trial_get_field(t, &p->g, p->x), *b = trial_get_field(t, &p->g, field);
    FOR_POINTS (at, grid_cells(&p->g))
        y[grid_index(&p->g, at)] = (Real)(p->size * (0.01 * trial_uniform(t) +
                                                     sin(0.11 * at.i + 0.07 * at.j + 0.05 * at.k)));
    *norm = 0;
    FOR_POINTS (at, grid_cells(&p->g)) {
        b[grid_index(&p->g, at)] = (Real)laplacian(p, y, at);
        *norm = hypot(*norm, (double)b[grid_index(&p->g, at)]);
    }
    trial_put_field(t, &p->g, field, b);
    return b;
}

static SolveResult iterate(Trial *t, Problem *p, double norm, int most) {
    return cg_iterate(t->e, &p->cg, multigrid_laplacian(&p->mg), multigrid_preconditioner(&p->mg),
                      p->x, norm, (SolveGoal){1e-4 * norm, .max_iterations = most});
}

static void solves_within(Trial *t, Problem *p, int iterations) {
    double norm, residual = 0;
    const Real *b = right_hand_side(t, p, p->cg.r, &norm);
    const SolveResult result = iterate(t, p, norm, 50);
    assert_int_equal(result.outcome, SOLVE_CONVERGED);
    assert_in_range(result.iterations, 0, iterations);
    const Real *x = trial_get_field(t, &p->g, p->x);
    FOR_POINTS (at, grid_cells(&p->g))
        residual = hypot(residual, (double)b[grid_index(&p->g, at)] - laplacian(p, x, at));
    assert_between(residual, 0, 1.1e-4 * norm);
}

static void any_grid_gains_four_digits_in_six_iterations(void **state) {
    static const int64_t grids[][3] = {{1, 1, 1},    {2, 1, 1},    {3, 3, 3},   {17, 31, 13},
                                       {33, 33, 33}, {129, 65, 1}, {300, 1, 1}, {1, 150, 1},
                                       {70, 3, 2},   {1, 40, 50}};
    for (int n = 0; n < COUNT_OF(grids); n++)
        for (int top = 0; top <= 2; top += 2)
            solves_within(*state, problem(*state, grids[n], top, 0), 6);
}

static void a_ball_in_the_way_costs_at_most_two_more(void **state) {
    solves_within(*state, problem(*state, (int64_t[]){31, 40, 27}, 0, 8), 8);
    solves_within(*state, problem(*state, (int64_t[]){90, 75, 1}, 2, 20), 8);
}

static void the_size_of_the_right_hand_side_costs_nothing(void **state) {
    static const double sizes[] = {(double)REAL_MIN * 1e9, 1e-22, 1e22, (double)REAL_MAX / 1e3};
    for (int n = 0; n < COUNT_OF(sizes); n++)
        for (int top = 0; top <= 2; top += 2) {
            Problem *p = problem(*state, (int64_t[]){17, 31, 13}, top, 0);
            p->size = sizes[n];
            solves_within(*state, p, 6);
        }
}

/* Conjugate gradients needs u·Mv = v·Mu. */
static void the_cycle_is_symmetric_and_positive(void **state) {
    Trial *t = *state;
    for (int radius = 0; radius <= 3; radius += 3) {
        Problem *p = problem(t, (int64_t[]){13, 10, 9}, 2, radius);
        const Operator M = multigrid_preconditioner(&p->mg);
        const View in[2] = {p->cg.r, p->cg.p};
        const Real *v[2], *mv[2];
        double norm, cross[2] = {0, 0};
        for (int n = 0; n < 2; n++) {
            v[n] = right_hand_side(t, p, in[n], &norm);
            M.apply_dot(t->e, M.self, p->cg.z, in[n], p->cg.rr);
            assert_true(scalar_read(t->e, p->cg.rr) > 0);
            mv[n] = trial_get_field(t, &p->g, p->cg.z);
        }
        FOR_POINTS (at, grid_cells(&p->g))
            for (int n = 0; n < 2; n++)
                cross[n] +=
                    wide_product(v[n][grid_index(&p->g, at)], mv[1 - n][grid_index(&p->g, at)]);
        assert_near(cross[0] / cross[1], 1, 20 * EPSILON);
    }
}

static void move_ball(Trial *t, Problem *p, int shift, bool has_cut) {
    p->shift = shift;
    Box cut = grid_cells(&p->g);
    FOR_AXES (axis, &p->g) {
        stored_weights(t, p, axis, p->mg.levels[0].A.weight[axis]);
        cut.low[axis] = int_max(p->g.n[axis] / 2 + shift - 6, 0);
        cut.high[axis] = p->g.n[axis] / 2 + shift + 7;
    }
    multigrid_update(t->e, &p->mg, has_cut ? cut : box_of(0, 0, 0));
}

/* The cut is only a hint: on even and odd grids, at a side, and after it has moved. */
static void the_cycle_is_the_same_with_a_cut(void **state) {
    Trial *t = *state;
    static const int64_t grids[][3] = {{32, 48, 40}, {30, 21, 10}, {96, 128, 1}};
    for (int n = 0; n < COUNT_OF(grids); n++) {
        Problem *p = problem(t, grids[n], 2, 4);
        const Operator M = multigrid_preconditioner(&p->mg);
        double norm;
        right_hand_side(t, p, p->cg.r, &norm);
        M.apply_dot(t->e, M.self, p->cg.z, p->cg.r, p->cg.rr);
        move_ball(t, p, -9, false);
        move_ball(t, p, -9, true);
        move_ball(t, p, 0, true);
        M.apply_dot(t->e, M.self, p->cg.p, p->cg.r, p->cg.rr);
        const Real *whole = trial_get_field(t, &p->g, p->cg.z),
                   *cropped = trial_get_field(t, &p->g, p->cg.p);
        FOR_POINTS (at, grid_cells(&p->g))
            assert_near(cropped[grid_index(&p->g, at)], whole[grid_index(&p->g, at)],
                        100 * EPSILON);
    }
}

/* Chebyshev's bound leaves about 1/7 of all but the longest waves. The second box reaches the open
 * side. */
static void smoothing_at_the_cut_keeps_the_residual_true(void **state) {
    Trial *t = *state;
    static const int64_t grids[][3] = {{50, 47, 48}, {96, 20, 1}};
    for (int n = 0; n < COUNT_OF(grids); n++) {
        Problem *p = problem(t, grids[n], 2, 4);
        move_ball(t, p, 0, false);
        assert_false(multigrid_smooth_cut(t->e, &p->mg, p->x, p->cg.r, p->cg.z));
        move_ball(t, p, 3, true);
        Real *y = trial_get_field(t, &p->g, p->x), *b = trial_get_field(t, &p->g, p->cg.r);
        FOR_POINTS (at, box_intersection(p->mg.levels[0].A.cut, grid_cells(&p->g)))
            y[grid_index(&p->g, at)] = (Real)trial_uniform(t);
        FOR_POINTS (at, grid_cells(&p->g))
            b[grid_index(&p->g, at)] = (Real)laplacian(p, y, at);
        trial_put_field(t, &p->g, p->cg.r, b);
        double before = 0, after = 0, ignored;
        right_hand_side(t, p, p->cg.z, &ignored); /* what the spare field holds must not matter */
        assert_true(multigrid_smooth_cut(t->e, &p->mg, p->x, p->cg.r, p->cg.z));
        const Real *x = trial_get_field(t, &p->g, p->x), *r = trial_get_field(t, &p->g, p->cg.r);
        FOR_POINTS (at, grid_cells(&p->g)) {
            const int c = grid_index(&p->g, at);
            assert_near(r[c], (double)b[c] - laplacian(p, x, at), 100 * EPSILON);
            before = hypot(before, (double)b[c]);
            after = hypot(after, (double)r[c]);
        }
        assert_between(after, 0, before / 7);
    }
}

static void running_out_of_iterations_is_a_result(void **state) {
    Problem *p = problem(*state, (int64_t[]){20, 20, 1}, 2, 0);
    double norm;
    right_hand_side(*state, p, p->cg.r, &norm);
    const SolveResult result = iterate(*state, p, norm, 1);
    assert_int_equal(result.outcome, SOLVE_UNFINISHED);
    assert_int_equal(result.iterations, 1);
}

static void a_negative_matrix_is_told_apart(void **state) {
    Problem *p = problem(*state, (int64_t[]){5, 1, 1}, -50, 0);
    double norm;
    right_hand_side(*state, p, p->cg.r, &norm);
    const Operator A = multigrid_laplacian(&p->mg);
    assert_int_equal(
        cg_iterate(((Trial *)*state)->e, &p->cg, A, A, p->x, norm, (SolveGoal){.max_iterations = 9})
            .outcome,
        SOLVE_INDEFINITE);
}

static Real *cycle_of_noise(Trial *t, const int64_t cells[3], int periodic, bool has_latency) {
    set_latency(t->e, has_latency);
    Laplacian A = {.grid = field_grid(cells, cells[2] > 1 ? 3 : 2)};
    FOR_AXES (axis, &A.grid) {
        A.periodic[axis] = periodic >> axis & 1;
        A.side[axis][0] = (Real)A.periodic[axis];
        A.side[axis][1] = A.periodic[axis] ? 1 : 2;
    }
    Multigrid mg;
    multigrid_init(t->e, &t->pool, &mg, &A);
    assert_in_range(mg.first_small, 1, mg.count - 1);
    const View x = field_zeros(t->e, &t->pool, &A.grid), b = field_zeros(t->e, &t->pool, &A.grid);
    Real *noise = trial_get_field(t, &A.grid, b);
    t->random = 1;
    FOR_POINTS (at, grid_cells(&A.grid))
        noise[grid_index(&A.grid, at)] = (Real)trial_uniform(t);
    trial_put_field(t, &A.grid, b, noise);
    operator_apply_dot(t->e, x, multigrid_preconditioner(&mg), b, pool_scalar(t->e, &t->pool));
    return trial_get_field(t, &A.grid, x);
}

static void the_small_levels_give_the_same_in_one_launch(void **state) {
    static const int64_t grids[][3] = {{40, 37, 30}, {7, 2, 12}, {140, 131, 1}};
    for (int n = 0; n < COUNT_OF(grids); n++)
        for (int periodic = 0; periodic < 8; periodic += n == 1 ? 1 : 5) {
            const Grid g = field_grid(grids[n], grids[n][2] > 1 ? 3 : 2);
            const Real *apart = cycle_of_noise(*state, grids[n], periodic, false),
                       *together = cycle_of_noise(*state, grids[n], periodic, true);
            FOR_POINTS (at, grid_cells(&g))
                assert_near(together[grid_index(&g, at)], apart[grid_index(&g, at)], 100 * EPSILON);
        }
}

/* A run must repeat bit for bit, whatever the solver remembers of earlier solves. */
static void iterations_past_the_goal_change_nothing(void **state) {
    Trial *t = *state;
    set_latency(t->e, true);
    const int64_t grids[][3] = {{17, 31, 13}, {2, 1, 1}}; /* the second ends with r = 0 */
    for (int n = 0; n < COUNT_OF(grids); n++) {
        SolveResult results[3];
        const Real *x[3];
        const double rates[] = {0, 0.02, 0.9};
        for (int r = 0; r < COUNT_OF(rates); r++) {
            Problem *p = problem(t, grids[n], 0, 0);
            double norm;
            t->random = 1;
            right_hand_side(t, p, p->cg.r, &norm);
            *p->cg.rate = rates[r];
            results[r] = iterate(t, p, norm, 50);
            x[r] = trial_get_field(t, &p->g, p->x);
            assert_int_equal(results[r].outcome, SOLVE_CONVERGED);
            assert_int_equal(results[r].iterations, results[0].iterations);
            assert_near(results[r].residual, results[0].residual, 0);
            FOR_POINTS (at, grid_cells(&p->g))
                assert_near(x[r][grid_index(&p->g, at)], x[0][grid_index(&p->g, at)], 0);
        }
    }
}

TEST_GROUP(multigrid, TEST(the_small_levels_give_the_same_in_one_launch),
           TEST(iterations_past_the_goal_change_nothing),
           TEST(any_grid_gains_four_digits_in_six_iterations),
           TEST(a_ball_in_the_way_costs_at_most_two_more),
           TEST(the_size_of_the_right_hand_side_costs_nothing),
           TEST(the_cycle_is_symmetric_and_positive), TEST(the_cycle_is_the_same_with_a_cut),
           TEST(smoothing_at_the_cut_keeps_the_residual_true),
           TEST(running_out_of_iterations_is_a_result), TEST(a_negative_matrix_is_told_apart))
