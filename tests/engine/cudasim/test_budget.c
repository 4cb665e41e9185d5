/* What a step may ask of a device, however large its grid. */
#include "solvers/eigen.h"
#include "solvers/krylov.h"
#include "tests/engine/cudasim/cudasim.h"
#include "tests/support/testing.h"

static void check_step(Trial *t, int resolution) {
    const Scene *scene =
        scene_from("domain: {resolution: %d}\nfluid: {buoyancy: {density: 2}}\n"
                   "emitters: [{sphere: {center: [0.5, 0.2, 0.5], radius: 0.15}, density: 1}]",
                   resolution);
    Smoke *s = smoke_on(t->e, scene);
    for (int step = 0; step < 3; step++) {
        engine_collect_timers(t->e, (double[ENGINE_TIMERS]){0}); /* as each frame does */
        const SpeedBounds speeds = speeds_of(&s->flow);
        const CudasimCounts before = cudasim_counts();
        const long iterations =
            smoke_model.step(&s->flow, step / 60.0, 1 / 60.0, speeds).iterations;
        assert_in_range(iterations, 1, 6);
        assert_in_range(SPENT(launches), 1, 81 + 13 * iterations);
        /* Two each for the first residual and the substeps, and one for the survey. */
        assert_in_range(SPENT(downloads), 1, 5 + iterations);
        assert_int_equal(SPENT(waits), SPENT(downloads));
        assert_int_equal(SPENT(uploads), 0);
        assert_int_equal(SPENT(allocations), 0);
    }
}

static void a_step_keeps_to_its_budget(void **state) {
    check_step(*state, 8);
    check_step(*state, 40);
}

static long waits_of_power(Trial *t, int iterations) {
    const Matrix A = pool_matrix(t->e, &t->pool, 20, 20, sizeof(Real));
    array_random(t->e, A.values, 1);
    const CudasimCounts before = cudasim_counts();
    const Eigenproblem problem = {.A = operator_of_matrix(&A)};
    Pool pool = {0};
    eigen_solve(t->e, &pool, &problem, &(WispPowerOptions){.iterations = iterations, .count = 1});
    pool_free(t->e, &pool);
    return SPENT(waits) + SPENT(allocations);
}

static void rounds_of_power_iteration_neither_wait_nor_allocate(void **state) {
    waits_of_power(*state, 1); /* the workspace grows */
    assert_int_equal(waits_of_power(*state, 100), waits_of_power(*state, 1));
}

static void a_krylov_iteration_reads_once_and_allocates_nothing(void **state) {
    Trial *t = *state;
    const Array d = pool_zeros(t->e, &t->pool, 999), x = pool_zeros(t->e, &t->pool, 999);
    array_random(t->e, d, 1);
    for (WispMethod method = WISP_METHOD_CG; method <= WISP_METHOD_GMRES; method++) {
        const Krylov k = krylov_create(t->e, &t->pool, method, operator_of_diagonal(&d),
                                       operator_identity(999, false));
        krylov_solve(t->e, &k, x, d, 0, 1); /* the workspace grows */
        const CudasimCounts before = cudasim_counts();
        assert_int_equal(krylov_solve(t->e, &k, x, d, 0, 12).iterations, 12);
        assert_in_range(SPENT(downloads), 12, 12 + 3); /* ‖b‖, and the first and last residual */
        assert_int_equal(SPENT(allocations), 0);
        array_clear(t->e, x);
    }
}

static void timers_outlast_their_events(void **state) {
    Trial *t = *state;
    const Array x = pool_zeros(t->e, &t->pool, 1000);
    for (int n = 0; n < 500; n++) {
        engine_charge(t->e, n < 3 ? 1 : 2);
        array_fill(t->e, x, n);
    }
    double seconds[ENGINE_TIMERS] = {0};
    engine_collect_timers(t->e, seconds);
    assert_true(seconds[0] == 0 && seconds[1] > 0 && seconds[2] > 0);
}

TEST_GROUP(budget, TEST(a_step_keeps_to_its_budget),
           TEST(rounds_of_power_iteration_neither_wait_nor_allocate),
           TEST(a_krylov_iteration_reads_once_and_allocates_nothing),
           TEST(timers_outlast_their_events))
