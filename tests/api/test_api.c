/* The C library, through wisp.h alone. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "api/wisp.h"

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
        cmocka_unit_test(an_error_in_a_setting_names_its_key)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
