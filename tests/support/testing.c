#include "tests/support/testing.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/fields.h"
#include "engine/binding.h"
#include "io/scene/load.h"
#include "physics/smoke/fans.h"

void check_between(double value, double low, double high, const char *what, const char *file,
                   int line) {
    if (low <= value && value <= high)
        return;
    print_error("%s is %.12g, outside %.12g to %.12g\n", what, value, low, high);
    _fail(file, line);
}

void check_contains(const char *text, const char *part, const char *file, int line) {
    if (strstr(text, part))
        return;
    print_error("'%s' does not contain '%s'\n", text, part);
    _fail(file, line);
}

enum { MOST = 64 };

static struct {
    Trial trial;
    bool failure_expected;
    Engine *engines[MOST];
    Scene scenes[MOST];
    Smoke smokes[MOST];
    int engine_count, scene_count, smoke_count;
} owned;

Engine *another_engine(int threads) {
    WispError error = {0};
    assert_true(owned.engine_count < MOST);
    Engine *e = engine_create(0, threads, &error);
    assert_string_equal(error.message, "");
    return owned.engines[owned.engine_count++] = e;
}

int trial_setup(void **state) {
    memset(&owned, 0, sizeof owned);
    owned.trial = (Trial){.e = another_engine(0), .host = calloc(TRIAL_HOST_BYTES, 1), .random = 1};
    *state = &owned.trial;
    return 0;
}

int trial_teardown(void **state) {
    Trial *t = *state;
    engine_synchronize(t->e);
    for (int n = 0; n < owned.smoke_count; n++)
        flow_free(&owned.smokes[n].flow);
    for (int n = 0; n < owned.scene_count; n++)
        scene_free(&owned.scenes[n]);
    pool_free(t->e, &t->pool);
    free(t->host);
    for (int n = 0; n < owned.engine_count; n++) {
        if (!owned.failure_expected)
            assert_string_equal(engine_error(owned.engines[n])->message, "");
        assert_int_equal(engine_usage(owned.engines[n]).bytes, 0);
        engine_destroy(owned.engines[n]);
    }
    return 0;
}

void expect_failure(Trial *t, const char *part_of_message) {
    owned.failure_expected = true;
    assert_false(engine_ok(t->e));
    assert_contains(engine_error(t->e)->message, part_of_message);
}

void set_latency(Engine *e, bool has_latency) {
    ((EngineState *)e)->has_latency = has_latency;
}

const Scene *scene_from(const char *format, ...) {
    char text[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    assert_true(owned.scene_count < MOST);
    Scene *scene = &owned.scenes[owned.scene_count++];
    Document document = {0};
    WispError error = {0};
    if (document_parse(&document, text, strlen(text), "scene", &error))
        scene_load(scene, &document, &(Warnings){0}, &error);
    document_free(&document);
    assert_string_equal(error.message, "");
    return scene;
}

Smoke *smoke_on(Engine *e, const Scene *scene) {
    assert_true(owned.smoke_count < MOST);
    Smoke *s = &owned.smokes[owned.smoke_count++];
    *s = (Smoke){0};
    flow_init(&s->flow, e, scene, NULL, smoke_model.scratch_fields(scene));
    assert_true(smoke_model.start(&s->flow).converged);
    return s;
}

Real *smoke_field(Trial *t, Smoke *s, WispField field) {
    Real *values = trial_host(t, field_count(&s->flow.domain.scene->grid, field), sizeof *values);
    flow_read(&s->flow, field, values);
    return values;
}

Real *values_of(Trial *t, const Flow *f, Field *field) {
    return trial_get_field(t, &f->domain.grid, field_read(&f->domain, field, GHOSTS_FOR_ADVECTION));
}

void set_values(Trial *t, Flow *f, Field *field, const Real *values) {
    FOR_ACTIVE_SCALARS (q, &f->scalars)
        scalar_write(q, grid_cells(&f->domain.grid));
    trial_put_field(t, &f->domain.grid, field_write(field), values);
}

double total_smoke(const Flow *f) {
    return scalar_integral(&f->domain, &f->obstacles, &f->scalars, WISP_DENSITY);
}

void emit(Flow *f, double t, double dt) {
    emit_scalars(&f->domain, &f->obstacles, &f->emitters, &f->scalars, t, dt);
    fans_hold(&f->domain, &f->obstacles, &f->emitters, NULL, &f->u, 0, t, dt);
}

SpeedBounds speeds_of(Flow *f) {
    return flow_survey(&f->domain, &f->obstacles, &f->u, (View){0}, &f->scalars).speeds;
}

void smoke_run(Smoke *s, int steps) {
    const double dt = 1 / s->flow.domain.scene->time.fps;
    for (int n = 0; n < steps; n++)
        assert_true(smoke_model.step(&s->flow, n * dt, dt, speeds_of(&s->flow)).converged);
}

static struct {
    const char *name;
    int (*run)(void);
} groups[MOST];
static int group_count;

void register_group(const char *name, int (*run)(void)) {
    groups[group_count].name = name;
    groups[group_count++].run = run;
}

int main(int argc, char **argv) {
    WispError absent = {0};
    if (engine_device_count(&absent) == 0) {
        puts(absent.message);
        return WISP_UNAVAILABLE;
    }
    int ran = 0, failed = 0;
    for (int n = 0; n < group_count; n++)
        if (argc < 2 || strcmp(argv[1], groups[n].name) == 0) {
            failed += groups[n].run();
            ran++;
        }
    return ran == 0 || failed > 0;
}
