/* Saves a simulation to a checkpoint file, and restores it from one. */
#include <stdlib.h>
#include <string.h>

#include "app/api/arguments.h"
#include "app/api/collective.h"
#include "app/api/objects.h"
#include "io/checkpoint/checkpoint.h"
#include "io/checkpoint/scene_changes.h"

static CheckpointHeader header_of(const WispEngine *engine, const WispScene *scene) {
    return (CheckpointHeader){.scene = &scene->data,
                              .yaml = scene->info.yaml,
                              .precision = engine->info.precision,
                              .version = wisp_version(),
                              .engine = engine->info.name};
}

/* A save, or a restore that has no simulation yet. */
typedef struct {
    WispEngine *engine;
    const WispScene *scene;
    WispSimulation *simulation;
} Transfer;

/* Only rank 0 has the text, of `size` bytes. */
static bool restore_steering(WispSimulation *simulation, const char *steered, size_t size,
                             WispError *error) {
    Communicator *c = simulation->engine->communicator;
    char *yaml = error_calloc(error, (int64_t)size, 1);
    if (yaml && steered)
        memcpy(yaml, steered, size);
    WispScene *scene =
        all_ranks_ok(c, yaml != NULL, error) && communicator_broadcast(c, yaml, (int64_t)size)
            ? wisp_scene_parse(yaml, size, "the checkpoint's steered scene", NULL, 0, error)
            : NULL;
    free(yaml);
    const bool ok =
        scene &&
        scene_may_have_become((SceneText){&simulation->scene->data, simulation->scene->info.yaml},
                              (SceneText){&scene->data, scene->info.yaml}, error);
    if (all_ranks_ok(c, ok, error) && ok)
        return simulation_take_scene(simulation, scene, true, error);
    wisp_scene_free(scene);
    return false;
}

/* A simulation may be slow to create, so this runs only once the file has been accepted. Until
 * then the other ranks wait in the broadcast, which fails if rank 0 gives up. */
static bool serialize(void *state, const Archive *archive, const char *steered, WispError *error) {
    Transfer *t = state;
    size_t size = steered ? strlen(steered) : 0;
    if (!communicator_broadcast(t->engine->communicator, &size, sizeof size))
        return false;
    if (archive->restores &&
        (!(t->simulation = wisp_simulation_create(t->engine, t->scene, error)) ||
         (size > 0 && !restore_steering(t->simulation, steered, size, error))))
        return false;
    return t->engine->module->simulation_serialize(t->simulation->s, archive, error);
}

static bool run_transfer(Transfer *t, const char *path, bool restores, WispError *error) {
    CheckpointHeader header = header_of(t->engine, t->scene);
    if (t->simulation && t->simulation->steered)
        header.steered = t->simulation->steered->info.yaml;
    Communicator *c = t->engine->communicator;
    const bool ok =
        communicator_rank(c) > 0
            ? serialize(t, &(Archive){.restores = restores}, NULL, error)
            : (restores ? checkpoint_read : checkpoint_write)(path, &header, serialize, t, error);
    return all_ranks_ok(c, ok, error);
}

static bool check_path(const char *call, const WispEngine *engine, const char *path, bool ok,
                       WispError *error) {
    return all_ranks_ok(engine->communicator, ok && check_not_null(call, "path", path, error),
                        error);
}

bool wisp_checkpoint_write(WispSimulation *simulation, const char *path, WispError *error) {
    return NOT_NULL(simulation, error) &&
           check_path(__func__, simulation->engine, path, true, error) &&
           run_transfer(&(Transfer){simulation->engine, simulation->scene, simulation}, path, false,
                        error);
}

WispSimulation *wisp_checkpoint_read(WispEngine *engine, const WispScene *scene, const char *path,
                                     WispError *error) {
    Transfer t = {engine, scene, NULL};
    if (NOT_NULL(engine, error) &&
        check_path(__func__, engine, path, NOT_NULL(scene, error), error) &&
        run_transfer(&t, path, true, error))
        return t.simulation;
    wisp_simulation_destroy(t.simulation);
    return NULL;
}
