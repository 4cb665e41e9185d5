/* The simulation calls of wisp.h, which check their arguments and forward to the engine's
 * module. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/api/arguments.h"
#include "app/api/collective.h"
#include "app/api/objects.h"
#include "base/fields.h"
#include "base/partition.h"
#include "base/text.h"

static Communicator *ranks_of(const WispSimulation *simulation) {
    return simulation ? simulation->engine->communicator : NULL;
}

static bool check_same_scene(const WispEngine *engine, const WispScene *scene, bool ok,
                             WispError *error) {
    const char *yaml = scene ? scene->info.yaml : "";
    return all_ranks_alike(engine ? engine->communicator : NULL, ok, "the scene", yaml,
                           strlen(yaml), error) &&
           ok;
}

static bool scene_fits(const WispScene *scene, WispEngine *engine, double *bytes,
                       WispError *error) {
    WispError cause = {0};
    MemoryEstimate footprint;
    const bool fits = engine->module->simulation_fits(engine->e, &scene->data, &footprint, &cause);
    const char *place = footprint.blames_model       ? "model"
                        : footprint.blames_particles ? "particles.count"
                                                     : scene->resolution.text;
    if (engine->communicator && !footprint.blames_model)
        text_append(cause.message, sizeof cause.message,
                    " (the sizes are those on each of %d ranks)", engine->communicator->size);
    *bytes = footprint.bytes;
    return fits || error_set(error, cause.status, "%s: %s", place, cause.message);
}

bool wisp_scene_fits(const WispScene *scene, WispEngine *engine, double *bytes, WispError *error) {
    const bool ok = NOT_NULL(scene, error) && NOT_NULL(engine, error) && NOT_NULL(bytes, error);
    return check_same_scene(engine, scene, ok, error) && scene_fits(scene, engine, bytes, error);
}

static void add_measure(void *self, const Measure *m) {
    WispSimulation *s = self;
    const int n = s->measure_count++;
    const double *values = s->measure_values;
    if (n > 0) {
        const WispMeasure *before = &s->measures[n - 1];
        values = before->values +
                 (int64_t)before->components * (before->points > 0 ? before->points : 1);
    }
    s->measure_names[n] = measure_name(&s->scene->data, m);
    s->measures[n] = (WispMeasure){s->measure_names[n].path, s->measure_names[n].unit, m->points,
                                   m->components, values};
}

static WispSimulation *new_simulation(WispEngine *engine, const WispScene *scene,
                                      WispError *error) {
    WispSimulation *s = error_calloc(error, 1, sizeof *s);
    if (!s)
        return NULL;
    int width;
    const int count = scene_measure_count(&scene->data, &width);
    *s =
        (WispSimulation){engine, scene, .measures = error_calloc(error, count, sizeof *s->measures),
                         error_calloc(error, count, sizeof *s->measure_names),
                         error_calloc(error, width, sizeof(double))};
    if (!s->measures || !s->measure_names || !s->measure_values) {
        wisp_simulation_destroy(s);
        return NULL;
    }
    scene_visit_measures(&scene->data, add_measure, s);
    return s;
}

WispSimulation *wisp_simulation_create(WispEngine *engine, const WispScene *scene,
                                       WispError *error) {
    WispSimulation *simulation = NOT_NULL(engine, error) && NOT_NULL(scene, error)
                                     ? new_simulation(engine, scene, error)
                                     : NULL;
    if (check_same_scene(engine, scene, simulation != NULL, error) &&
        scene_fits(scene, engine, &(double){0}, error) &&
        (simulation->s = engine->module->simulation_create(engine->e, &scene->data, error)))
        return simulation;
    wisp_simulation_destroy(simulation);
    return NULL;
}

void wisp_simulation_destroy(WispSimulation *simulation) {
    if (!simulation)
        return;
    simulation->engine->module->simulation_destroy(simulation->s);
    wisp_scene_free(simulation->steered);
    wisp_scene_free(simulation->refused);
    free(simulation->measures);
    free(simulation->measure_names);
    free(simulation->measure_values);
    free(simulation);
}

bool wisp_simulation_advance(WispSimulation *simulation, WispError *error) {
    return NOT_NULL(simulation, error) && simulation->engine->module->simulation_advance_for(
                                              simulation->s, (double)INFINITY, error);
}

bool wisp_simulation_advance_for(WispSimulation *simulation, double seconds, WispError *error) {
    const bool ok = seconds >= 0
                        ? NOT_NULL(simulation, error)
                        : error_set(error, WISP_BAD_INPUT,
                                    "%s: 'seconds' must be 0 or more, not %g", __func__, seconds);
    Communicator *c = ranks_of(simulation);
    return all_ranks_ok(c, ok && communicator_broadcast(c, &seconds, sizeof seconds), error) &&
           ok && simulation->engine->module->simulation_advance_for(simulation->s, seconds, error);
}

WispProgress wisp_simulation_progress(const WispSimulation *simulation) {
    return simulation ? simulation->engine->module->simulation_progress(simulation->s)
                      : (WispProgress){0};
}

static void describe_imbalance(const WispGrid *grid, const WispProgress *p, WispError *error) {
    const bool is_2d = grid->dimensions == 2;
    ShortText place = {""};
    for (int axis = 0; axis < grid->dimensions; axis++)
        text_append(place.text, sizeof place.text, "%s%.4g", axis ? ", " : "",
                    p->imbalance_at[axis]);
    error_set(error, WISP_NOT_CONVERGED,
              "the flow cannot balance: a sealed region near (%s) %s %.3g %s; open a side, or "
              "match what flows or is pushed in with what leaves",
              place.text, p->imbalance > 0 ? "gains" : "loses", fabs(p->imbalance),
              is_2d ? "m²/s" : "m³/s");
}

static void describe_diffusion_miss(WispError *miss, const char *field, const char *key,
                                    int64_t steps) {
    if (steps > 0)
        text_append(
            miss->message, sizeof miss->message,
            "%sthe %s's diffusion solve stopped short of solver.tolerance in %lld step%s, so "
            "it has not spread as far as it should; take shorter steps, or lower fluid.%s",
            *miss->message ? ". Also, " : "", field, (long long)steps, steps == 1 ? "" : "s", key);
}

/* Names each kind of solve that has missed its tolerance. */
static void describe_misses(const Scene *scene, int64_t projections, DiffusionMisses diffusion,
                            WispError *error) {
    WispError miss = {0};
    if (projections > 0)
        text_format(
            miss.message, sizeof miss.message,
            "%lld projection%s stopped short of solver.tolerance, so the flow is not free of "
            "divergence; try a looser one, or --precision=f64",
            (long long)projections, projections == 1 ? "" : "s");
    describe_diffusion_miss(&miss, "velocity", "viscosity", diffusion.velocity);
    FOR_SCENE_SCALARS (n, scene) {
        ShortText key;
        text_format(key.text, sizeof key.text, "diffusivity.%s", scene_scalar_name(scene, n));
        describe_diffusion_miss(&miss, scene_scalar_name(scene, n), key.text, diffusion.scalars[n]);
    }
    if (*miss.message)
        error_set(error, WISP_NOT_CONVERGED, "%s", miss.message);
}

void wisp_simulation_judge(const WispSimulation *simulation, WispError *imbalance,
                           WispError *miss) {
    if (!simulation)
        return;
    const WispProgress p = wisp_simulation_progress(simulation);
    if (imbalance && p.unbalanced_projections > 0)
        describe_imbalance(&simulation->scene->info.grid, &p, imbalance);
    if (miss)
        describe_misses(&simulation->scene->data, p.missed_projections,
                        simulation->engine->module->simulation_diffusion_misses(simulation->s),
                        miss);
}

double wisp_simulation_divergence_rate(const WispSimulation *simulation) {
    return simulation ? simulation->engine->module->simulation_divergence_rate(simulation->s)
                      : (double)NAN;
}

bool wisp_simulation_diagnose(WispSimulation *simulation, WispDiagnostics *diagnostics,
                              WispError *error) {
    return NOT_NULL(simulation, error) &&
           all_ranks_ok(ranks_of(simulation), NOT_NULL(diagnostics, error), error) &&
           simulation->engine->module->simulation_diagnose(simulation->s, diagnostics,
                                                           simulation->measure_values, error);
}

const WispMeasure *wisp_simulation_measures(const WispSimulation *simulation, int *count) {
    *count = simulation ? simulation->measure_count : 0;
    return simulation ? simulation->measures : NULL;
}

const WispMeasure *wisp_simulation_measure(const WispSimulation *simulation, const char *name) {
    for (int n = 0; simulation && name && n < simulation->measure_count; n++)
        if (strcmp(simulation->measures[n].name, name) == 0)
            return &simulation->measures[n];
    return NULL;
}

static WispBlock block_of(const WispSimulation *simulation, const WispGrid *grid) {
    const int rank = communicator_rank(ranks_of(simulation));
    const int ranks = communicator_size(ranks_of(simulation));
    const WispSceneInfo *scene = &simulation->scene->info;
    const Block b = partition_block(partition_choose(scene->grid.cells, ranks), grid->cells, rank);
    const int64_t first = partition_cut(scene->particles, ranks, rank);
    return (WispBlock){{b.first[0], b.first[1], b.first[2]},
                       {b.count[0], b.count[1], b.count[2]},
                       first,
                       partition_cut(scene->particles, ranks, rank + 1) - first};
}

WispBlock wisp_simulation_block(const WispSimulation *simulation) {
    return simulation ? block_of(simulation, &simulation->scene->info.grid) : (WispBlock){0};
}

WispBlock wisp_output_block(const WispSimulation *simulation) {
    return simulation ? block_of(simulation, &simulation->scene->info.output_grid) : (WispBlock){0};
}

static size_t bytes_of(const WispSimulation *simulation, WispBlock b, WispField field) {
    if (!simulation)
        return 0;
    return (size_t)(b.count[0] * b.count[1] * b.count[2] * field_components(field)) *
           (size_t)precision_bytes(simulation->engine->info.precision);
}

size_t wisp_field_bytes(const WispSimulation *simulation, WispField field) {
    return bytes_of(simulation, wisp_simulation_block(simulation), field);
}

size_t wisp_output_bytes(const WispSimulation *simulation, WispField field) {
    return bytes_of(simulation, wisp_output_block(simulation), field);
}

static bool check_size(const char *call, const WispSimulation *simulation, WispField field,
                       size_t bytes, size_t wanted, WispError *error) {
    if (!scene_has_field(&simulation->scene->data, field))
        return error_set(error, WISP_BAD_INPUT, "%s: there is no field %d", call, field);
    return bytes == wanted ||
           error_set(error, WISP_BAD_INPUT, "%s: the %s takes %zu bytes, not %zu", call,
                     scene_field_name(&simulation->scene->data, field), wanted, bytes);
}

static bool check_buffer(const char *call, const WispSimulation *simulation, WispField field,
                         size_t bytes, WispError *error) {
    return check_size(call, simulation, field, bytes, wisp_field_bytes(simulation, field), error);
}

bool wisp_output_read(WispSimulation *simulation, WispField field, void *to, size_t bytes,
                      WispError *error) {
    if (!NOT_NULL(simulation, error))
        return false;
    const bool ok = check_size(__func__, simulation, field, bytes,
                               wisp_output_bytes(simulation, field), error) &&
                    (bytes == 0 || NOT_NULL(to, error));
    return all_ranks_alike(ranks_of(simulation), ok, "wisp_output_read: the field", &field,
                           sizeof field, error) &&
           simulation->engine->module->simulation_read_output(simulation->s, field, to, error);
}

bool wisp_field_read(WispSimulation *simulation, WispField field, void *to, size_t bytes,
                     WispError *error) {
    if (!NOT_NULL(simulation, error))
        return false;
    const bool ok = check_buffer(__func__, simulation, field, bytes, error) &&
                    (bytes == 0 || NOT_NULL(to, error));
    return all_ranks_alike(ranks_of(simulation), ok, "wisp_field_read: the field", &field,
                           sizeof field, error) &&
           simulation->engine->module->simulation_read(simulation->s, field, to, error);
}

static bool check_statistic(const Scene *scene, WispField field, WispStatistic which,
                            WispError *error) {
    if ((unsigned)which >= WISP_STATISTIC_COUNT)
        return error_set(error, WISP_BAD_INPUT, "wisp_statistic_read: there is no statistic %d",
                         which);
    return scene_statistics(scene) >> field & 1 ||
           error_set(error, WISP_BAD_INPUT,
                     "the scene keeps no statistics of the %s; add it to output.statistics.fields",
                     scene_field_name(scene, field));
}

bool wisp_statistic_read(WispSimulation *simulation, WispField field, WispStatistic which, void *to,
                         size_t bytes, WispError *error) {
    if (!NOT_NULL(simulation, error))
        return false;
    const bool ok = check_buffer(__func__, simulation, field, bytes, error) &&
                    check_statistic(&simulation->scene->data, field, which, error) &&
                    (bytes == 0 || NOT_NULL(to, error));
    return all_ranks_ok(ranks_of(simulation), ok, error) && ok &&
           simulation->engine->module->simulation_read_statistic(simulation->s, field, which, to,
                                                                 error);
}

bool wisp_field_write(WispSimulation *simulation, WispField field, const void *from, size_t bytes,
                      WispError *error) {
    if (!NOT_NULL(simulation, error))
        return false;
    const bool ok = check_buffer(__func__, simulation, field, bytes, error) &&
                    (bytes == 0 || NOT_NULL(from, error));
    return all_ranks_alike(ranks_of(simulation), ok, "wisp_field_write: the field", &field,
                           sizeof field, error) &&
           simulation->engine->module->simulation_write(simulation->s, field, from, error);
}

static bool check_array(const char *call, WispSimulation *simulation, WispField field,
                        WispAddress address, size_t bytes, WispError *error) {
    if (!check_not_null(call, "simulation", simulation, error))
        return false;
    const bool ok = check_buffer(call, simulation, field, bytes, error) &&
                    (bytes == 0 || address || check_not_null(call, "address", NULL, error));
    return all_ranks_alike(ranks_of(simulation), ok, "an array's field", &field, sizeof field,
                           error);
}

bool wisp_field_read_array(WispSimulation *simulation, WispField field, WispAddress to,
                           size_t bytes, WispError *error) {
    return check_array(__func__, simulation, field, to, bytes, error) &&
           simulation->engine->module->simulation_read_array(simulation->s, field, to, error);
}

bool wisp_field_write_array(WispSimulation *simulation, WispField field, WispAddress from,
                            size_t bytes, WispError *error) {
    return check_array(__func__, simulation, field, from, bytes, error) &&
           simulation->engine->module->simulation_write_array(simulation->s, field, from, error);
}

bool wisp_simulation_add_force(WispSimulation *simulation, WispAddress acceleration, size_t bytes,
                               WispError *error) {
    return check_array(__func__, simulation, WISP_VELOCITY, acceleration, bytes, error) &&
           simulation->engine->module->simulation_add_force(simulation->s, acceleration, error);
}

size_t wisp_particles_bytes(const WispSimulation *simulation) {
    if (!simulation)
        return 0;
    return 3 * (size_t)wisp_simulation_block(simulation).particles *
           (size_t)precision_bytes(simulation->engine->info.precision);
}

bool wisp_particles_read(WispSimulation *simulation, void *to, size_t bytes, WispError *error) {
    if (!NOT_NULL(simulation, error))
        return false;
    const bool ok = bytes == wisp_particles_bytes(simulation)
                        ? bytes == 0 || NOT_NULL(to, error)
                        : error_set(error, WISP_BAD_INPUT,
                                    "wisp_particles_read: the particles take %zu bytes, not %zu",
                                    wisp_particles_bytes(simulation), bytes);
    return all_ranks_ok(ranks_of(simulation), ok, error) &&
           (simulation->scene->info.particles == 0 ||
            simulation->engine->module->simulation_read_particles(simulation->s, to, error));
}

bool wisp_simulation_stir(WispSimulation *simulation, const WispStir *stir, WispError *error) {
    return NOT_NULL(simulation, error) &&
           all_ranks_alike(ranks_of(simulation), NOT_NULL(stir, error),
                           "wisp_simulation_stir: the stir", stir, sizeof *stir, error) &&
           simulation->engine->module->simulation_stir(simulation->s, stir, error);
}
