/* What the C tests share. One program for each variant holds them all, in named groups. */
#ifndef WISP_TESTS_TESTING_H
#define WISP_TESTS_TESTING_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "app/selftest/host_field.h"
#include "base/text.h"
#include "physics/smoke/smoke.h"

#define EPSILON ((double)REAL_EPSILON)

#define assert_between(value, low, high) \
    check_between((double)(value), low, high, #value, __FILE__, __LINE__)
#define assert_near(value, wanted, error) \
    assert_between(value, (double)(wanted) - (error), (double)(wanted) + (error))
#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)

void check_between(double value, double low, double high, const char *what, const char *file,
                   int line);
void check_contains(const char *text, const char *part, const char *file, int line);

/* A test's state is a Trial on a fresh engine. Afterwards the engine must hold no arrays, and must
 * not have failed unless the test called expect_failure. */
#define TEST(function) cmocka_unit_test_setup_teardown(function, trial_setup, trial_teardown)
int trial_setup(void **state);
int trial_teardown(void **state);
void expect_failure(Trial *t, const char *part_of_message);

/* Makes any engine take the path of one with latency, or of one without. */
void set_latency(Engine *e, bool has_latency);

/* Each lives until the end of the test. */
Engine *another_engine(int threads);
const Scene *scene_from(const char *format, ...) PRINTF_LIKE(1, 2);
Smoke *smoke_on(Engine *e, const Scene *scene);

/* A field as it is exported. */
Real *smoke_field(Trial *t, Smoke *s, WispField field);

/* Takes `steps` steps from t = 0, each of 1/fps. */
void smoke_run(Smoke *s, int steps);

/* A host copy of a field with its ghost cells filled, indexed as the field is; and the way back. */
Real *values_of(Trial *t, const Flow *f, Field *field);
void set_values(Trial *t, Flow *f, Field *field, const Real *values);

/* ∫ density */
SpeedBounds speeds_of(Flow *f);
double total_smoke(const Flow *f);

/* Applies the flow's emitters from t to t + dt. */
void emit(Flow *f, double t, double dt);

/* Registers a group, which `test_VARIANT name` runs. */
#define TEST_GROUP(name, ...)                                         \
    static int run_##name(void) {                                     \
        const struct CMUnitTest tests[] = {__VA_ARGS__};              \
        return cmocka_run_group_tests_name(#name, tests, NULL, NULL); \
    }                                                                 \
    __attribute__((constructor)) static void register_##name(void) {  \
        register_group(#name, run_##name);                            \
    }

void register_group(const char *name, int (*run)(void));

#endif
