/* The C library, through wisp.h alone. */
#include <math.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "app/api/wisp.h"

typedef struct {
    WispEngine *engine;
    WispScene *scene;
    WispSimulation *simulation;
} Objects;

static int open_objects(void **state) {
    static const char text[] = "{domain: {size: [3, 2], resolution: 3}, initial: {density: 1}}";
    static Objects o;
    WispError error = {0};
    o.engine = wisp_engine_open(&(WispEngineOptions){.name = "cpu", .precision = WISP_F64}, &error);
    o.scene = wisp_scene_parse(text, strlen(text), "text",
                               &(WispSetting){"initial.density", "5", NULL}, 1, &error);
    assert_string_equal(error.message, "");
    o.simulation = wisp_simulation_create(o.engine, o.scene, &error);
    *state = &o;
    return error.status;
}

static int close_objects(void **state) {
    Objects *o = *state;
    wisp_simulation_destroy(o->simulation);
    wisp_scene_free(o->scene);
    wisp_engine_close(o->engine);
    return 0;
}

static void a_field_is_read_only_into_a_buffer_of_its_size(void **state) {
    const Objects *o = *state;
    WispError error = {0};
    double density[6];
    assert_true(wisp_field_read(o->simulation, WISP_DENSITY, density, sizeof density, &error));
    assert_true(density[0] == 5 && density[5] == 5);
    assert_false(wisp_field_read(o->simulation, WISP_VELOCITY, density, sizeof density, &error));
    assert_string_equal(error.message, "wisp_field_read: the velocity takes 144 bytes, not 48");
}

static void a_channel_is_floats_and_needs_a_target_of_its_size(void **state) {
    const Objects *o = *state;
    WispError size = {0}, channel = {0}, nowhere = {0};
    float shown[6];
    WispTarget to = {shown, NULL, sizeof shown};
    WispSpan span;
    assert_true(wisp_channel_read(o->simulation, WISP_SHOW_DENSITY, to, &span, &size));
    assert_true(shown[0] == 5 && shown[5] == 5 && span.low == 5 && span.high == 5);
    assert_false(wisp_channel_read(o->simulation, WISP_SHOW_PARTICLES, to, NULL, &size));
    assert_string_equal(size.message, "wisp_channel_read: its floats take 0 bytes, not 24");
    assert_false(wisp_channel_read(o->simulation, WISP_CHANNEL_COUNT, to, NULL, &channel));
    assert_string_equal(channel.message, "wisp_channel_read: there is no channel 6");
    to.host = NULL;
    assert_false(wisp_channel_read(o->simulation, WISP_SHOW_SPEED, to, NULL, &nowhere));
    assert_non_null(strstr(nowhere.message, "neither 'host' nor 'shared'"));
}

static void empty_scenery_is_far_and_the_cpu_shares_no_buffer(void **state) {
    const Objects *o = *state;
    WispError error = {0};
    float distance[4][6];
    const WispTarget to = {distance[0], NULL, sizeof distance};
    WispScenery *scenery = wisp_scenery_create(o->engine, o->scene, 2, &error);
    assert_true(wisp_scenery_read(scenery, 0, to, &error));
    assert_true(distance[0][0] == WISP_SCENERY_FAR && distance[3][5] == WISP_SCENERY_FAR);
    assert_false(wisp_scenery_read(scenery, (double)NAN, to, &(WispError){0}));
    wisp_scenery_destroy(scenery);
    assert_false(wisp_gl_offered(o->engine));
    assert_null(wisp_gl_share(o->engine, 1, &error));
    assert_int_equal(error.status, WISP_UNAVAILABLE);
}

#define assert_refuses(call, parameter, ...)                                   \
    do {                                                                       \
        WispError error = {0};                                                 \
        assert_false(call(__VA_ARGS__, &error));                               \
        assert_int_equal(error.status, WISP_BAD_INPUT);                        \
        assert_string_equal(error.message, #call ": '" parameter "' is NULL"); \
    } while (0)

static void a_null_buffer_is_refused_and_harms_nothing(void **state) {
    const Objects *o = *state;
    WispError failure = {0};
    WispScene *scene = wisp_scene_load(
        "plume", (WispSetting[]){{"domain.resolution", "12", NULL}, {"particles.count", "5", NULL}},
        2, &failure);
    WispSimulation *s = wisp_simulation_create(o->engine, scene, &failure);
    assert_refuses(wisp_field_read, "to", s, WISP_DENSITY, NULL, wisp_field_bytes(s, WISP_DENSITY));
    assert_refuses(wisp_field_write, "from", s, WISP_VELOCITY, NULL,
                   wisp_field_bytes(s, WISP_VELOCITY));
    assert_refuses(wisp_particles_read, "to", s, NULL, wisp_particles_bytes(s));
    assert_refuses(wisp_simulation_diagnose, "diagnostics", s, NULL);
    assert_refuses(wisp_simulation_stir, "stir", s, NULL);
    assert_refuses(wisp_scene_fits, "bytes", scene, o->engine, NULL);
    assert_true(wisp_particles_read(o->simulation, NULL, 0, &failure)); /* it has none */
    assert_true(wisp_simulation_advance(s, &failure));
    wisp_simulation_destroy(s);
    wisp_scene_free(scene);
}

static void a_null_object_is_refused(void **state) {
    const Objects *o = *state;
    double values[6];
    const WispTarget to = {(float[6]){0}, NULL, sizeof(float[6])};
    assert_refuses(wisp_scene_fits, "scene", NULL, o->engine, values);
    assert_refuses(wisp_simulation_create, "engine", NULL, o->scene);
    assert_refuses(wisp_simulation_create, "scene", o->engine, NULL);
    assert_refuses(wisp_simulation_advance, "simulation", NULL);
    assert_refuses(wisp_simulation_diagnose, "simulation", NULL, &(WispDiagnostics){0});
    assert_refuses(wisp_simulation_stir, "simulation", NULL, &(WispStir){.radius = 1});
    assert_refuses(wisp_field_read, "simulation", NULL, WISP_DENSITY, values, sizeof values);
    assert_refuses(wisp_field_write, "simulation", NULL, WISP_DENSITY, values, sizeof values);
    assert_refuses(wisp_particles_read, "simulation", NULL, values, sizeof values);
    assert_refuses(wisp_channel_read, "simulation", NULL, WISP_SHOW_DENSITY, to, NULL);
    assert_refuses(wisp_scenery_create, "scene", o->engine, NULL, 1);
    assert_refuses(wisp_scenery_read, "scenery", NULL, 0, to);
    assert_refuses(wisp_gl_share, "engine", NULL, 1);
    assert_int_equal(wisp_field_bytes(NULL, WISP_DENSITY) + wisp_particles_bytes(NULL) +
                         wisp_channel_bytes(NULL, WISP_SHOW_SPEED),
                     0);
    assert_int_equal(wisp_simulation_progress(NULL).frame, 0);
    assert_true(isnan(wisp_simulation_divergence_rate(NULL)));
}

static void an_export_refuses_to_skip_a_frame(void **state) {
    const Objects *o = *state;
    WispError error = {0};
    WispExport *file = wisp_export_open(o->simulation, "test_api.h5",
                                        &(WispExportOptions){.overwrite = true}, &error);
    assert_true(wisp_simulation_advance(o->simulation, &error) &&
                wisp_simulation_advance(o->simulation, &error));
    assert_false(wisp_export_frame(file, &error));
    assert_non_null(strstr(error.message, "frame 2 does not follow frame 0"));
    assert_true(wisp_export_close(file, &(WispError){0}));
    assert_int_equal(remove("test_api.h5") + remove("test_api.xdmf"), 0);
}

static void an_error_in_a_setting_names_its_key(void **state) {
    (void)state;
    WispError error = {0};
    assert_null(wisp_scene_load("plume", &(WispSetting){"time.fps", "-1", NULL}, 1, &error));
    assert_int_equal(error.status, WISP_BAD_INPUT);
    assert_string_equal(error.message, "time.fps: 'fps' must be above 0, not '-1'");
}

enum { SIDE = 24 };

typedef struct {
    const char *scene, *output;
    float velocity[3 * SIDE * SIDE * SIDE];
    WispError error;
} Job;

static void *run_job(void *argument) {
    Job *job = argument;
    WispError *error = &job->error;
    const WispSetting box[] = {{"domain.resolution", "24", NULL}, {"time.fps", "30", NULL}};
    WispEngine *engine = wisp_engine_open(&(WispEngineOptions){.name = "cpu", .threads = 2}, error);
    WispScene *scene = wisp_scene_parse(job->scene, strlen(job->scene), "job", box, 2, error);
    WispSimulation *s = engine && scene ? wisp_simulation_create(engine, scene, error) : NULL;
    WispExport *file =
        s ? wisp_export_open(s, job->output, &(WispExportOptions){true, 1, NULL}, error) : NULL;
    for (int frame = 0; file && frame < 12 && wisp_simulation_advance(s, error); frame++)
        wisp_export_frame(file, error);
    if (s)
        wisp_field_read(s, WISP_VELOCITY, job->velocity, sizeof job->velocity, error);
    wisp_export_close(file, error);
    wisp_simulation_destroy(s);
    wisp_scene_free(scene);
    wisp_engine_close(engine);
    return NULL;
}

static void two_simulations_on_two_threads_give_the_bits_of_each_alone(void **state) {
    (void)state;
    static Job jobs[2] = {
        {"{domain: {}, initial: {velocity: [sin(9*y), sin(7*z), x]}}", .output = "one.h5"},
        {"{domain: {}, initial: {velocity: [z, sin(5*x), sin(8*y)]}}", .output = "two.h5"}};
    static Job alone;
    pthread_t threads[2];
    for (int n = 0; n < 2; n++)
        assert_int_equal(pthread_create(&threads[n], NULL, run_job, &jobs[n]), 0);
    for (int n = 0; n < 2; n++)
        pthread_join(threads[n], NULL);
    for (int n = 0; n < 2; n++) {
        alone = (Job){jobs[n].scene, .output = jobs[n].output};
        run_job(&alone);
        assert_string_equal(jobs[n].error.message, "");
        assert_memory_equal(jobs[n].velocity, alone.velocity, sizeof alone.velocity);
    }
    assert_memory_not_equal(jobs[0].velocity, jobs[1].velocity, sizeof alone.velocity);
    assert_int_equal(remove("one.h5") + remove("one.xdmf") + remove("two.h5") + remove("two.xdmf"),
                     0);
}

static void count_report(void *context, const WispAttempt *attempt) {
    *(int *)context += strcmp(attempt->method, "cholesky") == 0;
}

static void a_solver_is_kept_and_says_what_it_did(void **state) {
    (void)state;
    WispError error = {0};
    WispEngine *engine =
        wisp_engine_open(&(WispEngineOptions){"cpu", .precision = WISP_F64}, &error);
    int reports = 0;
    wisp_engine_monitor(engine, count_report, &reports);
    const WispMatrix A = {2, 2, .values = (double[]){2, 1, 1, 2}};
    const WispSolveOptions options = wisp_solve_defaults(engine);
    WispSolver *solver = wisp_solver_create(engine, &A, &options, WISP_PRECONDITIONER_AUTO, &error);
    for (int step = 1; step <= 2; step++) {
        const WispMatrix b = {2, 1, .values = (double[]){3 * step, 0}};
        WispSolveResult result;
        assert_true(wisp_solver_solve(solver, &b, &result, &error));
        assert_float_equal(result.x.values[0], 2 * step, 1e-6);
        wisp_matrix_free(&result.x);
        const WispAttempts attempts = wisp_engine_attempts(engine);
        assert_int_equal(attempts.count, 1);
        assert_int_equal(strstr(attempts.list[0].reason, "kept") != NULL, step == 2);
    }
    assert_true(reports >= 2);
    wisp_solver_destroy(solver);
    assert_null(wisp_solver_create(engine, &A, &options, WISP_PRECONDITIONER_COUNT, &error));
    wisp_engine_close(engine);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_field_is_read_only_into_a_buffer_of_its_size,
                                        open_objects, close_objects),
        cmocka_unit_test_setup_teardown(a_channel_is_floats_and_needs_a_target_of_its_size,
                                        open_objects, close_objects),
        cmocka_unit_test_setup_teardown(empty_scenery_is_far_and_the_cpu_shares_no_buffer,
                                        open_objects, close_objects),
        cmocka_unit_test_setup_teardown(an_export_refuses_to_skip_a_frame, open_objects,
                                        close_objects),
        cmocka_unit_test_setup_teardown(a_null_buffer_is_refused_and_harms_nothing, open_objects,
                                        close_objects),
        cmocka_unit_test_setup_teardown(a_null_object_is_refused, open_objects, close_objects),
        cmocka_unit_test(two_simulations_on_two_threads_give_the_bits_of_each_alone),
        cmocka_unit_test(a_solver_is_kept_and_says_what_it_did),
        cmocka_unit_test(an_error_in_a_setting_names_its_key)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
