/* Between a simulation's state and its checkpoint file. */
#include "app/api/objects.h"
#include "io/checkpoint/checkpoint.h"

static CheckpointHeader header_of(const WispEngine *engine, const WispScene *scene) {
    return (CheckpointHeader){.scene = &scene->data,
                              .yaml = scene->info.yaml,
                              .precision = engine->info.precision,
                              .version = wisp_version(),
                              .engine = engine->info.name};
}

static bool visit(void *state, const Archive *archive, WispError *error) {
    const WispSimulation *simulation = state;
    return simulation->engine->module->simulation_visit(simulation->s, archive, error);
}

bool wisp_checkpoint_write(WispSimulation *simulation, const char *path, WispError *error) {
    const CheckpointHeader header = header_of(simulation->engine, simulation->scene);
    return checkpoint_write(path, &header, visit, simulation, error);
}

typedef struct {
    WispEngine *engine;
    const WispScene *scene;
    WispSimulation *simulation;
} Revival;

/* A simulation may be slow to make, so a file that is refused gets none. */
static bool revive(void *state, const Archive *archive, WispError *error) {
    Revival *r = state;
    r->simulation = wisp_simulation_create(r->engine, r->scene, error);
    return r->simulation && visit(r->simulation, archive, error);
}

WispSimulation *wisp_checkpoint_read(WispEngine *engine, const WispScene *scene, const char *path,
                                     WispError *error) {
    const CheckpointHeader header = header_of(engine, scene);
    Revival r = {engine, scene, NULL};
    if (checkpoint_read(path, &header, revive, &r, error))
        return r.simulation;
    wisp_simulation_destroy(r.simulation);
    return NULL;
}
