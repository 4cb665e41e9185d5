/* Arrays, kernels and operators through wisp.h alone. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "app/api/wisp.h"

enum { N = 5 };

typedef struct {
    WispAddress y, x;
    float a;
} ScaleArguments;

static int open_engine(void **state) {
    *state = wisp_engine_open(&(WispEngineOptions){.name = "cpu"}, &(WispError){0});
    return !*state;
}

static int close_engine(void **state) {
    wisp_engine_close(*state);
    return 0;
}

static WispKernel *compile_scale(WispEngine *engine, WispError *error) {
    const WispParameter parameters[] = {
        {"View", "y", NULL}, {"View", "x", NULL}, {"Real", "a", NULL}};
    const WispKernelSource source = {.body = "AT(y, at.i) = a * AT(x, at.i);",
                                     .parameters = parameters,
                                     .parameter_count = 3,
                                     .argument_bytes = sizeof(ScaleArguments)};
    WispKernel *scale = wisp_kernel_compile(engine, &source, error);
    return scale;
}

static bool triple(WispEngine *engine, WispAddress y, WispAddress x, WispError *error) {
    WispKernel *scale = compile_scale(engine, error);
    const ScaleArguments arguments = {y, x, 3};
    return wisp_kernel_launch(engine, scale, &(WispBox){.high = {N, 1, 1}}, &arguments, 0, error);
}

static bool apply_triple(void *engine, WispAddress y, WispAddress x) {
    return triple(engine, y, x, &(WispError){0});
}

static void a_kernel_runs_and_serves_as_an_operator(void **state) {
    WispEngine *engine = *state;
    WispError error = {0};
    float values[N] = {1, 2, 3, 4, 5};
    const WispAddress x = wisp_memory_allocate(engine, sizeof values, &error),
                      y = wisp_memory_allocate(engine, sizeof values, &error);
    assert_true(wisp_memory_upload(engine, x, values, sizeof values, &error));
    assert_true(triple(engine, y, x, &error));
    assert_true(wisp_memory_download(engine, values, y, sizeof values, &error));
    assert_memory_equal(values, ((float[N]){3, 6, 9, 12, 15}), sizeof values);

    const WispOperator A = {{.rows = N, .cols = N}, apply_triple, engine};
    const WispSolveOptions options = wisp_solve_defaults(engine);
    WispSolveResult result;
    assert_true(wisp_operator_solve(engine, &A, NULL, y, &(WispArray){x, N, 1, .stride = N},
                                    &options, &result, &error));
    assert_int_equal(result.verdict, WISP_SOLVED);
    assert_true(wisp_memory_download(engine, values, y, sizeof values, &error));
    assert_float_equal(values[2], 1, 1e-6);
    wisp_memory_free(engine, x, sizeof values);
    wisp_memory_free(engine, y, sizeof values);
}

static void a_matrix_is_multiplied_solved_and_has_eigenvalues(void **state) {
    WispEngine *engine = *state;
    WispError error = {0};
    float values[8] = {2, 1, 0, 5, 1, 1}; /* A by rows, x, and room for b */
    const WispAddress at = wisp_memory_allocate(engine, sizeof values, &error);
    const WispOperator A = {.matrix = {at, 2, 2, 2, .is_by_rows = true}};
    const WispArray x = {at + sizeof(float[4]), 2, 1, .stride = 2},
                    b = {at + sizeof(float[6]), 2, 1, .stride = 2};
    const WispSolveOptions options = wisp_solve_defaults(engine);
    const WispPowerOptions power = wisp_power_defaults(engine);
    WispPowerResult pairs;
    assert_true(wisp_memory_upload(engine, at, values, sizeof values, &error) &&
                wisp_array_multiply(engine, &b, &A.matrix, &x, &error) &&
                wisp_operator_solve(engine, &A, NULL, x.address, &b, &options,
                                    &(WispSolveResult){0}, &error) &&
                wisp_memory_download(engine, values, at, sizeof values, &error));
    assert_memory_equal(values + 4, ((float[]){1, 1, 3, 5}), sizeof(float[4]));
    assert_true(wisp_operator_eigenpairs(engine, &A, WISP_WHICH_SMALLEST, &power, &pairs, &error));
    assert_float_equal(pairs.values.values[0], 2, 1e-4);
    wisp_matrix_free(&pairs.values);
    wisp_matrix_free(&pairs.vectors);
    wisp_memory_free(engine, at, sizeof values);
}

static void bad_input_is_named_and_the_engine_recovers(void **state) {
    WispEngine *engine = *state;
    WispError error = {0};
    const WispKernelSource source = {.body = "",
                                     .parameters = &(WispParameter){"Grid", "g", NULL},
                                     .parameter_count = 1,
                                     .argument_bytes = 4};
    assert_null(wisp_kernel_compile(engine, &source, &error));
    assert_non_null(strstr(error.message, "the_arguments_differ_in_size"));

    const WispAddress x = wisp_memory_allocate(engine, 64, &(WispError){0});
    error = (WispError){0};
    assert_false(
        wisp_array_transform(engine, x, x, &(WispTransform){{4, 0, 1}, .batch = 1}, &error));
    assert_non_null(strstr(error.message, "no transform of 4×0×1"));
    assert_false(wisp_engine_synchronize(engine, &(WispError){0}));
    assert_true(wisp_engine_recover(engine));

    wisp_engine_interrupt(engine);
    assert_false(triple(engine, x, x, &(WispError){0}));
    assert_true(wisp_engine_recover(engine));
    assert_true(triple(engine, x, x, &(WispError){0}));
    wisp_memory_free(engine, x, 64);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_kernel_runs_and_serves_as_an_operator),
        cmocka_unit_test(a_matrix_is_multiplied_solved_and_has_eigenvalues),
        cmocka_unit_test(bad_input_is_named_and_the_engine_recovers)};
    return cmocka_run_group_tests(tests, open_engine, close_engine);
}
