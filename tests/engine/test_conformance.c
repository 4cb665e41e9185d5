/* Runs the conformance suite of app/selftest/. */
#include "tests/support/testing.h"

static void every_check_is_within_its_bound(void **state) {
    (void)state;
    int failed = 0;
    for (int n = 0; check_at(n); n++) {
        WispError error = {0};
        Engine *e = engine_create(0, 0, &error);
        assert_non_null(e);
        const Check *check = check_at(n);
        const double worst = check_run(check, e);
        const bool passed = worst <= check_bound(check) && engine_usage(e).bytes == 0;
        print_message("%-4s %-44s %8.3g of %g epsilons %s\n", passed ? "ok" : "FAIL", check->name,
                      worst / EPSILON, check->epsilons, engine_error(e)->message);
        failed += !passed;
        engine_destroy(e);
    }
    assert_int_equal(failed, 0);
}

/* Chains are planned by the number of threads, and here there are more threads than cores. */
static void any_number_of_threads_passes(void **state) {
    (void)state;
    for (int threads = 1; threads <= 5; threads += 2) {
        Engine *e = another_engine(threads);
        for (const Check *check = stencil_checks; check->name; check++)
            assert_between(check_run(check, e), 0, check_bound(check));
        engine_destroy(e);
    }
}

static void compares_nothing(Trial *t) {
    (void)t;
}

static void meets_nan_first(Trial *t) {
    trial_compare(t, (double)NAN, 1, 1);
    trial_compare(t, 1, 1, 1);
}

static void is_a_quarter_off(Trial *t) {
    trial_compare(t, 3, 4, 4);
}

static void a_check_can_fail(void **state) {
    Trial *t = *state;
    assert_true(isnan(check_run(&(Check){.run = compares_nothing}, t->e)));
    assert_true(isnan(check_run(&(Check){.run = meets_nan_first}, t->e)));
    assert_near(check_run(&(Check){.run = is_a_quarter_off}, t->e), 0.25, 0);
}

TEST_GROUP(conformance, cmocka_unit_test(every_check_is_within_its_bound), TEST(a_check_can_fail),
           cmocka_unit_test(any_number_of_threads_passes))
