/* What a step may ask of a device, however large its grid. */
#include "physics/simulation.h"
#include "solvers/eigen.h"
#include "solvers/krylov.h"
#include "tests/engine/cudasim/cudasim.h"
#include "tests/support/testing.h"

/* The benchmark's plume, whose frames are one step each. `levels` counts those of its multigrid
 * that have more than 16³ cells. */
static void check_steps(Trial *t, int resolution, long levels, long reads) {
    enum { WARM_UP = 6, STEPS = 6 };
    WispError error = {0};
    Simulation *s = simulation_create(
        t->e,
        scene_from("domain: {resolution: %d, boundary: slip}\ntime: {steps_per_frame: 1}\n"
                   "fluid: {buoyancy: {density: 2}}\n"
                   "emitters: [{sphere: {center: [0.5, 0.15, 0.5], radius: 0.1}, density: 1}]",
                   resolution),
        &error);
    for (int step = 0; step < WARM_UP; step++)
        simulation_advance(s, &error);
    const CudasimCounts before = cudasim_counts();
    long iterations = -simulation_progress(s).pressure_iterations;
    for (int step = 0; step < STEPS; step++)
        simulation_advance(s, &error);
    iterations += simulation_progress(s).pressure_iterations;
    assert_in_range(iterations, STEPS, 4 * STEPS);
    assert_in_range(SPENT(kernels), 1, 53 * STEPS + (4 + 5 * levels) * iterations);
    assert_in_range(SPENT(launches), 1, 17 * STEPS);
    assert_in_range(SPENT(downloads), 1, reads * STEPS);
    assert_int_equal(SPENT(waits), SPENT(downloads) + STEPS); /* and one for each frame's timers */
    assert_int_equal(SPENT(uploads), 0);
    assert_int_equal(SPENT(allocations), 0);
    assert_in_range(SPENT(graphs), 0, 1);
    simulation_destroy(s);
    assert_string_equal(error.message, "");
}

/* The reads are the survey, each half step's substeps, the first residual, and all the iterations.
 * On the second grid the last of those is a close call, and takes a read of its own. */
static void a_step_keeps_to_its_budget(void **state) {
    check_steps(*state, 20, 1, 5);
    check_steps(*state, 40, 2, 6);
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
