/* Simulations, through the table of their engine's module. */
#include <math.h>
#include <stdlib.h>

#include "api/objects.h"
#include "base/fields.h"
#include "base/text.h"

bool wisp_scene_fits(const WispScene *scene, WispEngine *engine, double *bytes, WispError *error) {
    WispError cause = {0};
    return engine->module->simulation_fits(engine->e, &scene->data, bytes, &cause) ||
           error_set(error, cause.status, "%s: %s", scene->resolution.text, cause.message);
}

WispSimulation *wisp_simulation_create(WispEngine *engine, const WispScene *scene,
                                       WispError *error) {
    double bytes;
    if (!wisp_scene_fits(scene, engine, &bytes, error))
        return NULL;
    WispSimulation *simulation = error_calloc(error, 1, sizeof *simulation);
    if (!simulation)
        return NULL;
    *simulation = (WispSimulation){
        engine, scene, engine->module->simulation_create(engine->e, &scene->data, error)};
    if (simulation->s)
        return simulation;
    free(simulation);
    return NULL;
}

void wisp_simulation_destroy(WispSimulation *simulation) {
    if (simulation)
        simulation->engine->module->simulation_destroy(simulation->s);
    free(simulation);
}

bool wisp_simulation_advance(WispSimulation *simulation, WispError *error) {
    return simulation->engine->module->simulation_advance(simulation->s, error);
}

WispProgress wisp_simulation_progress(const WispSimulation *simulation) {
    return simulation->engine->module->simulation_progress(simulation->s);
}

static void describe_imbalance(const WispGrid *grid, const WispProgress *p, WispError *error) {
    const bool flat = grid->dimensions == 2;
    Phrase place = {""};
    for (int axis = 0; axis < grid->dimensions; axis++)
        text_append(place.text, sizeof place.text, "%s%.4g", axis ? ", " : "",
                    p->imbalance_at[axis]);
    error_set(error, WISP_NOT_CONVERGED,
              "the flow cannot balance: a sealed region near (%s) %s %.3g %s; open a side, or "
              "match what flows or is pushed in with what leaves",
              place.text, p->imbalance > 0 ? "gains" : "loses", fabs(p->imbalance),
              flat ? "m²/s" : "m³/s");
}

static void describe_miss(const WispProgress *p, WispError *error) {
    error_set(error, WISP_NOT_CONVERGED,
              "%lld projection%s stopped short of solver.tolerance, so the flow is not free of "
              "divergence; try a looser one, or --precision=f64",
              (long long)p->missed_projections, p->missed_projections == 1 ? "" : "s");
}

void wisp_simulation_judge(const WispSimulation *simulation, WispError *imbalance,
                           WispError *miss) {
    const WispProgress p = wisp_simulation_progress(simulation);
    if (p.unbalanced_projections > 0)
        describe_imbalance(&simulation->scene->info.grid, &p, imbalance);
    if (p.missed_projections > 0)
        describe_miss(&p, miss);
}

bool wisp_simulation_diagnose(WispSimulation *simulation, WispDiagnostics *diagnostics,
                              WispError *error) {
    return simulation->engine->module->simulation_diagnose(simulation->s, diagnostics, error);
}

size_t wisp_field_bytes(const WispSimulation *simulation, WispField field) {
    return (size_t)field_count(&simulation->scene->info.grid, field) *
           (size_t)precision_bytes(simulation->engine->info.precision);
}

static bool check_buffer(const char *call, const WispSimulation *simulation, WispField field,
                         size_t bytes, WispError *error) {
    if ((unsigned)field >= WISP_FIELD_COUNT)
        return error_set(error, WISP_BAD_INPUT, "%s: there is no field %d", call, field);
    return bytes == wisp_field_bytes(simulation, field) ||
           error_set(error, WISP_BAD_INPUT, "%s: the %s takes %zu bytes, not %zu", call,
                     field_names[field], wisp_field_bytes(simulation, field), bytes);
}

bool wisp_field_read(WispSimulation *simulation, WispField field, void *to, size_t bytes,
                     WispError *error) {
    return check_buffer(__func__, simulation, field, bytes, error) &&
           simulation->engine->module->simulation_read(simulation->s, field, to, error);
}

bool wisp_field_write(WispSimulation *simulation, WispField field, const void *from, size_t bytes,
                      WispError *error) {
    return check_buffer(__func__, simulation, field, bytes, error) &&
           simulation->engine->module->simulation_write(simulation->s, field, from, error);
}

size_t wisp_particles_bytes(const WispSimulation *simulation) {
    return 3 * (size_t)simulation->scene->info.particles *
           (size_t)precision_bytes(simulation->engine->info.precision);
}

bool wisp_particles_read(WispSimulation *simulation, void *to, size_t bytes, WispError *error) {
    if (bytes != wisp_particles_bytes(simulation))
        return error_set(error, WISP_BAD_INPUT,
                         "wisp_particles_read: the particles take %zu bytes, not %zu",
                         wisp_particles_bytes(simulation), bytes);
    return bytes == 0 ||
           simulation->engine->module->simulation_read_particles(simulation->s, to, error);
}

bool wisp_simulation_stir(WispSimulation *simulation, const WispStir *stir, WispError *error) {
    return simulation->engine->module->simulation_stir(simulation->s, stir, error);
}
