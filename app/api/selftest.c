/* The self-test: the module's conformance checks, and then short runs of each model. */
#include <stdlib.h>
#include <string.h>

#include "app/api/arguments.h"
#include "app/api/objects.h"
#include "app/api/selftest_compiler.h"
#include "app/api/selftest_runs.h"
#include "base/fields.h"

/* The tolerance is the rounding error, as amplified by four steps and their pressure solves. */
static double run_bound(const Run *run, WispPrecision precision) {
    return fmax(run->truncation_error, precision == WISP_F32 ? 1e-4 : 1e-9);
}

static void advance_to_end(WispSimulation *s, WispError *error) {
    for (int frame = 0; s && frame < s->scene->info.frames; frame++)
        wisp_simulation_advance(s, error);
}

typedef struct {
    double *values;
    int64_t count; /* 0 if they could not be read */
} Values;

enum { PARTICLES = WISP_FIELD_COUNT };

/* `what` is a WispField, or PARTICLES. The caller frees the values. */
static Values read_values(WispSimulation *s, int what, WispError *error) {
    const bool is_float = s->engine->info.precision == WISP_F32;
    const size_t bytes = what == PARTICLES ? wisp_particles_bytes(s) : wisp_field_bytes(s, what);
    const int64_t count = (int64_t)(bytes / (is_float ? sizeof(float) : sizeof(double)));
    double *values = error_calloc(error, count, sizeof *values);
    if (!values || !(what == PARTICLES ? wisp_particles_read(s, values, bytes, error)
                                       : wisp_field_read(s, what, values, bytes, error)))
        return (Values){values, 0};
    for (int64_t n = count - 1; is_float && n >= 0; n--) {
        float value;
        memcpy(&value, (const char *)values + n * sizeof value, sizeof value);
        values[n] = (double)value;
    }
    return (Values){values, count};
}

/* ‖got − want‖₂ / ‖want‖₂. It frees both. */
static double relative_error(Values got, Values want) {
    double difference = 0, size = 0;
    for (int64_t n = 0; n < got.count && n < want.count; n++) {
        difference = hypot(difference, got.values[n] - want.values[n]);
        size = hypot(size, want.values[n]);
    }
    free(got.values);
    free(want.values);
    return difference / size;
}

static double fields_error(WispSimulation *s, Values density, Values velocity, WispError *error) {
    return relative_error(read_values(s, WISP_DENSITY, error), density) +
           relative_error(read_values(s, WISP_VELOCITY, error), velocity);
}

static double against_solution(WispSimulation *s, const Run *run, WispError *error) {
    const WispGrid *grid = &s->scene->info.grid;
    const Values density = read_values(s, WISP_DENSITY, error),
                 velocity = read_values(s, WISP_VELOCITY, error); /* as room for the solution */
    for (int64_t n = 0; n < density.count && velocity.count > 0; n++) {
        const int64_t cell[3] = {n % grid->cells[0], n / grid->cells[0] % grid->cells[1],
                                 n / grid->cells[0] / grid->cells[1]};
        double x[3];
        for (int axis = 0; axis < 3; axis++)
            x[axis] = ((double)cell[axis] + 0.5) * grid->spacing;
        run->solution(x, &density.values[n], &velocity.values[3 * n]);
    }
    return fields_error(s, density, velocity, error);
}

static double against_cpu(WispSimulation *s, WispError *error) {
    WispEngine *cpu = wisp_engine_open(&(WispEngineOptions){"cpu", 0, WISP_F64, 1}, error);
    WispSimulation *reference = cpu ? wisp_simulation_create(cpu, s->scene, error) : NULL;
    advance_to_end(reference, error);
    const double difference =
        reference ? fields_error(s, read_values(reference, WISP_DENSITY, error),
                                 read_values(reference, WISP_VELOCITY, error), error)
                  : (double)NAN;
    wisp_simulation_destroy(reference);
    wisp_engine_close(cpu);
    return difference;
}

static double drift_error(WispSimulation *s, double drift, WispError *error) {
    const Values want = read_values(s, PARTICLES, error);
    for (int64_t n = 0; n < want.count; n += 3)
        want.values[n] += drift;
    advance_to_end(s, error);
    return relative_error(read_values(s, PARTICLES, error), want);
}

static double error_at_end(WispSimulation *s, const Run *run, WispError *error) {
    if (run->drift != 0)
        return drift_error(s, run->drift, error);
    advance_to_end(s, error);
    WispDiagnostics d;
    if (!wisp_simulation_diagnose(s, &d, error))
        return (double)NAN;
    return run->smoke != 0    ? fabs(d.smoke / run->smoke - 1)
           : run->energy != 0 ? fabs(d.kinetic_energy / run->energy - 1)
           : run->solution    ? against_solution(s, run, error)
                              : against_cpu(s, error);
}

static double run_error(WispEngine *engine, const Run *run, WispError *error) {
    WispScene *scene = wisp_scene_parse(run->scene, strlen(run->scene), run->name, NULL, 0, error);
    WispSimulation *s = scene ? wisp_simulation_create(engine, scene, error) : NULL;
    const double difference = s ? error_at_end(s, run, error) : (double)NAN;
    wisp_simulation_destroy(s);
    wisp_scene_free(scene);
    return difference;
}

/* A card is where NVRTC's kernels are proved. The CPU is not asked to have a compiler. */
static int compiler_checks(const WispEngine *engine) {
    return wisp_memory_info(engine).kind == WISP_MEMORY_CUDA;
}

int wisp_selftest_count(const WispEngine *engine) {
    const bool is_reference =
        !strcmp(engine->info.name, "cpu") && engine->info.precision == WISP_F64;
    return engine->module->check_count() + compiler_checks(engine) +
           selftest_run_count(!is_reference);
}

static void run_check(WispEngine *engine, int index, WispCheck *check) {
    const int own = engine->module->check_count();
    if (index < own) {
        engine->module->check_report(engine->e, index, check);
        return;
    }
    if (index < own + compiler_checks(engine)) {
        check->name = "kernels compiled at run time";
        check->error = compiled_kernels_error(engine, &check->failure);
        return;
    }
    const Run *run = &selftest_runs[index - own - compiler_checks(engine)];
    check->name = run->name;
    check->bound = run_bound(run, engine->info.precision);
    check->error = run_error(engine, run, &check->failure);
}

/* Each check gets a new engine, because an engine keeps its first error. */
WispCheck wisp_selftest_run(const WispEngine *engine, int index) {
    WispCheck check = {.name = "opening the engine", .error = (double)NAN};
    if (index < 0 || index >= wisp_selftest_count(engine)) {
        error_set(&check.failure, WISP_BAD_INPUT, "wisp_selftest_run: there is no check %d", index);
        return check;
    }
    if (!check_one_rank(__func__, engine->communicator, &check.failure))
        return check;
    WispEngine own = *engine;
    own.runtime = NULL;
    own.e = own.module->engine_create(own.info.index, own.info.threads, &check.failure);
    if (own.e && (!own.has_unified_memory || wisp_engine_use_unified_memory(&own, &check.failure)))
        run_check(&own, index, &check);
    own.module->runtime_destroy(own.runtime);
    own.module->engine_destroy(own.e);
    check.passed = check.failure.status == WISP_OK && check.error <= check.bound;
    return check;
}
