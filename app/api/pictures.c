/* The calls of wisp.h that give a renderer its fields, obstacles and OpenGL buffers. */
#include <stdlib.h>

#include "app/api/arguments.h"
#include "app/api/objects.h"
#include "base/fields.h"

static bool check_target(const char *call, WispTarget to, size_t bytes, WispError *error) {
    if (to.bytes != bytes)
        return error_set(error, WISP_BAD_INPUT, "%s: its floats take %zu bytes, not %zu", call,
                         bytes, to.bytes);
    return bytes == 0 || to.host || to.shared ||
           error_set(error, WISP_BAD_INPUT, "%s: the target has neither 'host' nor 'shared'", call);
}

static size_t floats_for_cells(const WispGrid *grid) {
    return (size_t)field_count(grid, WISP_DENSITY) * sizeof(float);
}

static bool has_channel(const WispSimulation *simulation, WispChannel channel) {
    return (unsigned)channel < WISP_CHANNEL_COUNT || channel == WISP_SHOW_VELOCITY ||
           (simulation && scene_has_field(&simulation->scene->data, (WispField)channel));
}

size_t wisp_channel_bytes(const WispSimulation *simulation, WispChannel channel) {
    if (!simulation)
        return 0;
    if (channel == WISP_SHOW_PARTICLES)
        return (size_t)simulation->scene->info.particles * sizeof(float[3]);
    const size_t components = channel == WISP_SHOW_VELOCITY ? 3 : has_channel(simulation, channel);
    return components * floats_for_cells(&simulation->scene->info.output_grid);
}

static bool read_velocity(WispSimulation *simulation, WispTarget to, WispError *error) {
    const size_t bytes = wisp_output_bytes(simulation, WISP_VELOCITY);
    if (to.shared)
        return error_set(error, WISP_BAD_INPUT,
                         "wisp_channel_read: the velocity goes only to the host");
    if (bytes == to.bytes)
        return wisp_output_read(simulation, WISP_VELOCITY, to.host, bytes, error);
    double *values = error_calloc(error, (int64_t)bytes, 1);
    const bool ok = values && wisp_output_read(simulation, WISP_VELOCITY, values, bytes, error);
    for (size_t n = 0; ok && n < bytes / sizeof *values; n++)
        to.host[n] = (float)values[n];
    free(values);
    return ok;
}

bool wisp_channel_read(WispSimulation *simulation, WispChannel channel, WispTarget to,
                       WispSpan *span, WispError *error) {
    if (!has_channel(simulation, channel))
        return error_set(error, WISP_BAD_INPUT, "%s: there is no channel %d", __func__, channel);
    return NOT_NULL(simulation, error) &&
           check_one_rank(__func__, simulation->engine->communicator, error) &&
           check_target(__func__, to, wisp_channel_bytes(simulation, channel), error) &&
           (channel == WISP_SHOW_VELOCITY ? read_velocity(simulation, to, error)
                                          : simulation->engine->module->simulation_show(
                                                simulation->s, channel, to, span, error));
}

WispScenery *wisp_scenery_create(WispEngine *engine, const WispScene *scene, int fineness,
                                 WispError *error) {
    if (!NOT_NULL(engine, error) || !NOT_NULL(scene, error) ||
        !check_one_rank(__func__, engine->communicator, error))
        return NULL;
    WispScenery *scenery = error_calloc(error, 1, sizeof *scenery);
    if (!scenery || !(scenery->s = engine->module->render_sdf_create(engine->e, &scene->data,
                                                                     fineness, error))) {
        free(scenery);
        return NULL;
    }
    scenery->engine = engine;
    scenery->scene = scene;
    scenery->bytes = floats_for_cells(&scene->info.grid);
    for (int axis = 0; axis < scene->info.grid.dimensions; axis++)
        scenery->bytes *= (size_t)fineness;
    return scenery;
}

void wisp_scenery_destroy(WispScenery *scenery) {
    if (scenery)
        scenery->engine->module->render_sdf_destroy(scenery->s);
    free(scenery);
}

void wisp_scenery_follow(WispScenery *scenery, const WispSimulation *simulation) {
    if (!scenery || !simulation ||
        scenery->scene->info.obstacles != simulation->scene->info.obstacles)
        return;
    for (int n = 0; n < scenery->scene->info.obstacles; n++) {
        double position[3], orientation[4];
        simulation->engine->module->simulation_locate(simulation->s, n, position, orientation);
        scenery->engine->module->render_sdf_place(scenery->s, n, position, orientation);
    }
}

bool wisp_scenery_read(WispScenery *scenery, double t, WispTarget to, WispError *error) {
    if (!isfinite(t))
        return error_set(error, WISP_BAD_INPUT, "%s: the time must be finite, not %g", __func__, t);
    return NOT_NULL(scenery, error) && check_target(__func__, to, scenery->bytes, error) &&
           scenery->engine->module->render_sdf_read(scenery->s, t, to, error);
}

bool wisp_gl_offered(const WispEngine *engine) {
    return engine && !engine->communicator && engine->module->gl_buffer_offered();
}

WispGlBuffer *wisp_gl_share(WispEngine *engine, unsigned buffer, WispError *error) {
    return NOT_NULL(engine, error) && check_one_rank(__func__, engine->communicator, error)
               ? engine->module->gl_buffer_share(engine->e, buffer, error)
               : NULL;
}

void wisp_gl_release(WispEngine *engine, WispGlBuffer *buffer) {
    if (engine && buffer)
        engine->module->gl_buffer_release(engine->e, buffer);
}
