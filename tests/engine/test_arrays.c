/* What the conformance suite cannot show of the array library: refusals, threads and limits. */
#include "engine/map.h"
#include "tests/engine/arrays_kernels.h"
#include "tests/support/testing.h"

static Matrix reals(Trial *t, int rows, int cols) {
    return pool_matrix(t->e, &t->pool, rows, cols, sizeof(Real));
}

static Array wides(Trial *t, int count) {
    return pool_matrix(t->e, &t->pool, count, 1, sizeof(Wide)).values;
}

static void a_shape_that_does_not_spread_is_refused(void **state) {
    Trial *t = *state;
    matrix_broadcast(t->e, reals(t, 4, 1), reals(t, 3, 4));
    expect_failure(t, "matrix_broadcast: 4×1 does not broadcast to 3×4");
}

static void a_view_does_not_spread(void **state) {
    Trial *t = *state;
    matrix_view(t->e, reals(t, 3, 1), reals(t, 3, 4));
    expect_failure(t, "matrix_view: a matrix is 3×1, but must be 3×4");
}

static void a_result_of_the_wrong_length_is_refused(void **state) {
    Trial *t = *state;
    REDUCE_ALONG(t->e, wides(t, 3), test_most, box_of(3, 4, 1), 0, &(TestArrayArgs){0});
    expect_failure(t, "test_most: it gives 4 values of 8 bytes, and the result holds 3 of 8");
}

static void a_third_axis_is_refused(void **state) {
    Trial *t = *state;
    REDUCE_ALONG(t->e, wides(t, 3), test_most, box_of(3, 3, 1), 2, &(TestArrayArgs){0});
    expect_failure(t, "the axes 0 and 1, not 2");
}

static void a_maximum_passes_nan_on_in_its_own_slice(void **state) {
    Trial *t = *state;
    const Matrix A = {trial_reals(t, (Real[]){-1, (Real)NAN, -3, -2}, 4), 2, 2, 2};
    const Array most = wides(t, 2);
    REDUCE_ALONG(t->e, most, test_most, matrix_box(t->e, A), 0,
                 &(TestArrayArgs){.x = matrix_view(t->e, A, A)});
    const Wide *got = trial_download(t, most);
    assert_true(isnan(got[0]));
    assert_near(got[1], -2, 0);
}

enum { ROWS = 2311, COLS = 271 };

/* The sums down the columns and then those along the rows. A second round allocates nothing. */
static const Wide *sums_on(Trial *t, int threads) {
    Engine *e = another_engine(threads);
    Pool pool = {0};
    const Matrix A = pool_matrix(e, &pool, ROWS, COLS, sizeof(Real));
    const Array sums = pool_matrix(e, &pool, COLS + ROWS, 1, sizeof(Wide)).values;
    const TestArrayArgs args = {.x = matrix_view(e, A, A)};
    array_random(e, A.values, 1);
    int64_t allocations = 0;
    for (int round = 0; round < 2; round++) {
        allocations = engine_usage(e).allocations;
        REDUCE_ALONG(e, array_part(e, sums, 0, COLS), test_sines, matrix_box(e, A), 0, &args);
        REDUCE_ALONG(e, array_part(e, sums, COLS, ROWS), test_sines, matrix_box(e, A), 1, &args);
    }
    assert_int_equal(engine_usage(e).allocations, allocations);
    Wide *got = trial_host(t, sums.count, sums.size);
    array_download(e, got, sums);
    pool_free(e, &pool);
    return got;
}

static void any_number_of_threads_gives_the_same_bits(void **state) {
    const Wide *one = sums_on(*state, 1);
    assert_near(one[0] / ROWS, (1 - cos(1)) / 3, 0.01); /* ∫ sin x dx / 3 over 0 … 1 */
    assert_memory_equal(one, sums_on(*state, 3), (COLS + ROWS) * sizeof(Wide));
}

static Wide deposited(Trial *t, const Real *terms, int count, Wide bound) {
    const Array sums = trial_upload(t, &(Fixed){0}, 1, sizeof(Fixed));
    const TestArrayArgs args = {
        {trial_reals(t, terms, count).view, count}, sums.view, fixed_scale(bound)};
    LAUNCH(t->e, test_deposit, box_of(count, 1, 1), &args);
    return fixed_value(*(Fixed *)trial_download(t, sums), args.scale);
}

static void a_scatter_holds_to_its_bound(void **state) {
    Trial *t = *state;
    assert_near(deposited(t, (Real[]){7, 7, 7, 7, -7, -7, -7, -7, -7}, 9, 7), -7, 0);
    assert_near(deposited(t, (Real[]){1, (Real)0x1p-60, -1}, 3, 1), 0x1p-60, 0);
    assert_near(deposited(t, (Real[]){0}, 1, 0), 0, 0);
    assert_true(isnan(deposited(t, (Real[]){1}, 1, (Wide)INFINITY)));
    assert_true(isnan(deposited(t, (Real[]){(Real)NAN, (Real)NAN}, 2, 1)));
}

TEST_GROUP(arrays, TEST(a_shape_that_does_not_spread_is_refused), TEST(a_view_does_not_spread),
           TEST(a_result_of_the_wrong_length_is_refused), TEST(a_third_axis_is_refused),
           TEST(a_maximum_passes_nan_on_in_its_own_slice),
           TEST(any_number_of_threads_gives_the_same_bits), TEST(a_scatter_holds_to_its_bound))
