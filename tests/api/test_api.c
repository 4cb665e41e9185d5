/* The C library, through wisp.h alone. */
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

static void an_export_refuses_to_skip_a_frame(void **state) {
    const Objects *o = *state;
    WispError error = {0};
    WispExport *file = wisp_export_open(o->simulation, "test_api.h5", true, &error);
    assert_true(wisp_simulation_advance(o->simulation, &error) &&
                wisp_simulation_advance(o->simulation, &error));
    assert_false(wisp_export_frame(file, &error));
    assert_non_null(strstr(error.message, "frame 2 does not follow frame 0"));
    assert_true(wisp_export_close(file, &(WispError){0}));
    assert_int_equal(remove("test_api.h5"), 0);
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
        cmocka_unit_test_setup_teardown(an_export_refuses_to_skip_a_frame, open_objects,
                                        close_objects),
        cmocka_unit_test(an_error_in_a_setting_names_its_key)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
