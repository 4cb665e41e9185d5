/* The engine keeps its first error, refuses bad sizes and tags, and counts its memory. */
#include "tests/engine/errors_kernels.h"
#include "tests/support/testing.h"

static void the_first_error_sticks_and_later_calls_do_nothing(void **state) {
    Trial *t = *state;
    const Array three = pool_zeros(t->e, &t->pool, 3), four = pool_zeros(t->e, &t->pool, 4);
    const Scalar sum = pool_scalar(t->e, &t->pool);
    array_copy(t->e, three, four);
    array_part(t->e, three, 2, 2);
    const Array none = array_zeros(t->e, 5);
    assert_int_equal(none.count, 0);
    REDUCE(t->e, sum, test_poke, box_of(5, 1, 1), &(PokeArgs){.x = none.view});
    assert_true(isnan(scalar_read(t->e, sum)));
    Real untouched[3] = {7, 7, 7};
    array_download(t->e, untouched, three);
    assert_near(untouched[0], 7, 0);
    expect_failure(t, "array_copy: ");
}

static void too_large_an_array_is_refused_with_the_sizes(void **state) {
    Trial *t = *state;
    assert_null(array_new(t->e, (int64_t)1 << 50, 1).view.address);
    expect_failure(t, "out of memory: 1 PiB are needed");
    assert_int_equal(engine_error(t->e)->status, WISP_BAD_INPUT);
}

static void a_size_that_overflows_is_refused(void **state) {
    Trial *t = *state;
    assert_null(array_new(t->e, INT64_MAX / 4 + 2, 8).view.address);
    expect_failure(t, "array_new: ");
}

static void a_tag_out_of_range_names_its_kernel(void **state) {
    Trial *t = *state;
    const PokeArgs args = {pool_zeros(t->e, &t->pool, 1).view, 2};
    REDUCE(t->e, pool_scalar(t->e, &t->pool), test_poke, box_of(1, 1, 1), &args);
    expect_failure(t, "test_poke: its tag is 2");
}

static void usage_follows_the_arrays(void **state) {
    Trial *t = *state;
    Array a = array_new(t->e, 10, 3), b = array_new(t->e, 7, 1);
    array_free(t->e, &a);
    array_free(t->e, &a);
    assert_int_equal(engine_usage(t->e).bytes, 7);
    assert_int_equal(engine_usage(t->e).peak_bytes, 37);
    array_free(t->e, &b);
    assert_near(scalar_read(t->e, pool_scalar(t->e, &t->pool)), 0, 0);
}

TEST_GROUP(errors, TEST(the_first_error_sticks_and_later_calls_do_nothing),
           TEST(too_large_an_array_is_refused_with_the_sizes),
           TEST(a_size_that_overflows_is_refused), TEST(a_tag_out_of_range_names_its_kernel),
           TEST(usage_follows_the_arrays))
