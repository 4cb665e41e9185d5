/* Saves a simulation to a checkpoint file, and restores it from one. */
#include "app/api/objects.h"
#include "io/checkpoint/checkpoint.h"

static CheckpointHeader header_of(const WispEngine *engine, const WispScene *scene) {
    return (CheckpointHeader){.scene = &scene->data,
                              .yaml = scene->info.yaml,
                              .precision = engine->info.precision,
                              .version = wisp_version(),
                              .engine = engine->info.name};
}

static bool serialize(void *state, const Archive *archive, WispError *error) {
    const WispSimulation *simulation = state;
    return simulation->engine->module->simulation_serialize(simulation->s, archive, error);
}

bool wisp_checkpoint_write(WispSimulation *simulation, const char *path, WispError *error) {
    const CheckpointHeader header = header_of(simulation->engine, simulation->scene);
    return checkpoint_write(path, &header, serialize, simulation, error);
}

typedef struct {
    WispEngine *engine;
    const WispScene *scene;
    WispSimulation *simulation;
} Restore;

/* A simulation may be slow to create, so this runs only once the file has been accepted. */
static bool create_and_restore(void *state, const Archive *archive, WispError *error) {
    Restore *r = state;
    r->simulation = wisp_simulation_create(r->engine, r->scene, error);
    return r->simulation && serialize(r->simulation, archive, error);
}

WispSimulation *wisp_checkpoint_read(WispEngine *engine, const WispScene *scene, const char *path,
                                     WispError *error) {
    const CheckpointHeader header = header_of(engine, scene);
    Restore r = {engine, scene, NULL};
    if (checkpoint_read(path, &header, create_and_restore, &r, error))
        return r.simulation;
    wisp_simulation_destroy(r.simulation);
    return NULL;
}
