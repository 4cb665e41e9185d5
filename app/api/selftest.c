/* The self-test: the module's conformance checks, and then short runs of each model. */
#include <stdlib.h>
#include <string.h>

#include "app/api/objects.h"
#include "base/fields.h"
#include "base/text.h"

/* A run is compared with the known value of a diagnostic, or else with the CPU engine in f64. */
typedef struct {
    const char *name, *scene;
    double known_smoke, known_energy;
} Run;

#define FOUR_STEPS "time: {fps: 20, frames: 4, steps_per_frame: 1}\n"

static const Run runs[] = {
    {"smoke: an emitter's rate, against r V t",
     FOUR_STEPS "domain: {resolution: 16}\n"
                "emitters: [{box: {min: [0, 0, 0], max: [0.5, 0.25, 1]}, rate: 2}]",
     .known_smoke = 2 * 0.125 * 0.2},
    {"smoke: a stream through open sides is kept",
     FOUR_STEPS "domain: {size: [1, 0.5], resolution: 18, boundary: {left: open, right: open}}\n"
                "initial: {velocity: [3, 0]}\nsolver: {tolerance: 1e-12}",
     .known_energy = 3 * 3 / 2.0},
    {"smoke: a 3D plume, against cpu f64",
     FOUR_STEPS
     "domain: {size: [17, 31, 13], resolution: 31, boundary: {top: open}}\n"
     "fluid: {buoyancy: {density: -9, temperature: 99}, decay: {temperature: 1}}\n"
     "solver: {tolerance: 1e-12}\n"
     "emitters: [{sphere: {center: [8.2, 7.1, 6.3], radius: 4}, rate: 9, temperature: 1}]",
     0, 0},
    {"smoke: a confined 2D jet, against cpu f64",
     FOUR_STEPS "domain: {size: [67, 40], resolution: 67}\nfluid: {vorticity: 0.5}\n"
                "solver: {tolerance: 1e-12, advection: semi-lagrangian}\n"
                "emitters: [{sphere: {center: [20.3, 19.1], radius: 6}, density: 1,\n"
                "            velocity: [30, 7]}]",
     0, 0},
    {"smoke: fluxes keep it beside a paddle",
     FOUR_STEPS
     "domain: {size: [21, 13, 9], resolution: 21, boundary: wall}\n"
     "fluid: {viscosity: 9, diffusivity: {density: 5}}\n"
     "solver: {tolerance: 1e-12, advection: conservative}\ninitial: {density: x < 7}\n"
     "obstacles: [{box: {min: [8.2, 5.9, 2.2], max: [15.3, 7.3, 7.1]}, rotate: {degrees: 20*t}}]",
     .known_smoke = 7 * 13 * 9},
    {"smoke: traces round a sphere, against cpu f64",
     FOUR_STEPS "domain: {size: [21, 13, 9], resolution: 21, boundary: periodic}\n"
                "solver: {tolerance: 1e-12}\ninitial: {velocity: [30, 3, 1], density: x*y}\n"
                "obstacles: [{sphere: {center: [9.2, 6.1, 4.3], radius: 3.3}}]",
     0, 0},
    {"Schroedinger: a plane wave keeps its energy",
     FOUR_STEPS "model: schroedinger\ndomain: {resolution: 9}\ninitial: {velocity: [0, 0.4*pi, 0]}",
     .known_energy = 0.08 * M_PI * M_PI},
    {"Schroedinger: jet and tracers, against cpu f64",
     FOUR_STEPS
     "model: schroedinger\ndomain: {size: [21, 13, 10], resolution: 21}\nfluid: {hbar: 9}\n"
     "emitters: [{sphere: {center: [8.2, 6.1, 5.3], radius: 3}, velocity: [8, 2, 0]}]\n"
     "particles: {count: 5000, region: {box: {min: [0, 0, 0], max: [21, 13, 10]}}}",
     0, 0}};

/* The tolerance is the rounding error, as amplified by four steps and their pressure solves. */
static double run_bound(WispPrecision precision) {
    return precision == WISP_F32 ? 1e-4 : 1e-9;
}

static WispSimulation *simulate(WispEngine *engine, const WispScene *scene, WispError *error) {
    WispSimulation *s = engine ? wisp_simulation_create(engine, scene, error) : NULL;
    for (int frame = 0; s && frame < scene->info.frames; frame++)
        wisp_simulation_advance(s, error);
    return s;
}

static double *read_doubles(WispSimulation *s, WispField field, WispError *error) {
    const int64_t count = field_count(&s->scene->info.grid, field);
    double *values = error_calloc(error, count, sizeof *values);
    if (values && wisp_field_read(s, field, values, wisp_field_bytes(s, field), error) &&
        s->engine->info.precision == WISP_F32)
        for (int64_t n = count - 1; n >= 0; n--) {
            float value;
            memcpy(&value, (const char *)values + n * sizeof value, sizeof value);
            values[n] = (double)value;
        }
    return values;
}

/* ‖got − want‖₂ / ‖want‖₂ */
static double field_error(WispSimulation *s, WispSimulation *reference, WispField field,
                          WispError *error) {
    double *got = read_doubles(s, field, error), *want = read_doubles(reference, field, error);
    double difference = 0, size = 0;
    for (int64_t n = 0; got && want && n < field_count(&s->scene->info.grid, field); n++) {
        difference = hypot(difference, got[n] - want[n]);
        size = hypot(size, want[n]);
    }
    free(got);
    free(want);
    return difference / size;
}

static double against_cpu(WispSimulation *s, WispError *error) {
    WispEngine *cpu = wisp_engine_open(&(WispEngineOptions){"cpu", 0, WISP_F64, 1}, error);
    WispSimulation *reference = simulate(cpu, s->scene, error);
    const double difference = reference ? field_error(s, reference, WISP_DENSITY, error) +
                                              field_error(s, reference, WISP_VELOCITY, error)
                                        : (double)NAN;
    wisp_simulation_destroy(reference);
    wisp_engine_close(cpu);
    return difference;
}

static double run_error(WispEngine *engine, const Run *run, WispError *error) {
    WispScene *scene = wisp_scene_parse(run->scene, strlen(run->scene), run->name, NULL, 0, error);
    WispSimulation *s = scene ? simulate(engine, scene, error) : NULL;
    WispDiagnostics d;
    double difference = (double)NAN;
    if (s && wisp_simulation_diagnose(s, &d, error))
        difference = run->known_smoke    ? fabs(d.smoke / run->known_smoke - 1)
                     : run->known_energy ? fabs(d.kinetic_energy / run->known_energy - 1)
                                         : against_cpu(s, error);
    wisp_simulation_destroy(s);
    wisp_scene_free(scene);
    return difference;
}

int wisp_selftest_count(const WispEngine *engine) {
    return engine->module->check_count() + COUNT_OF(runs);
}

static void run_check(WispEngine *engine, int index, WispCheck *check) {
    const int own = engine->module->check_count();
    if (index < own) {
        engine->module->check_report(engine->e, index, check);
        return;
    }
    check->name = runs[index - own].name;
    check->bound = run_bound(engine->info.precision);
    check->error = run_error(engine, &runs[index - own], &check->failure);
}

/* Each check gets a new engine, because an engine keeps its first error. */
WispCheck wisp_selftest_run(const WispEngine *engine, int index) {
    WispCheck check = {.name = "opening the engine", .error = (double)NAN};
    if (index < 0 || index >= wisp_selftest_count(engine)) {
        error_set(&check.failure, WISP_BAD_INPUT, "wisp_selftest_run: there is no check %d", index);
        return check;
    }
    WispEngine own = *engine;
    own.e = own.module->engine_create(own.info.index, own.info.threads, &check.failure);
    if (own.e && (!own.has_unified_memory || wisp_engine_use_unified_memory(&own, &check.failure)))
        run_check(&own, index, &check);
    own.module->engine_destroy(own.e);
    check.passed = check.failure.status == WISP_OK && check.error <= check.bound;
    return check;
}
