/* The scene calls of wisp.h: parsing, applying settings and validating. */
#include <stdlib.h>
#include <string.h>

#include "app/api/objects.h"
#include "base/fields.h"
#include "io/file_kind.h"
#include "io/frames/diagnostics.h"
#include "io/scene/keys.h"
#include "io/scene/load.h"
#include "io/scene/numbers.h"
#include "io/scene/referenced_files.h"
#include "io/scene/source.h"
#include "io/scene/view.h"
#include "io/scene/write.h"

static bool has_formula_obstacle(const Scene *s) {
    bool any = false;
    for (int n = 0; n < s->obstacles.count; n++)
        any |= scene_obstacle(s, n)->shape.kind == SHAPE_SDF || scene_obstacle(s, n)->shape.series;
    return any;
}

static WispSceneInfo summarise(const WispScene *scene, const Node *root, const char *yaml) {
    const Scene *s = &scene->data;
    double reals = 0; /* a grid that will be refused may be too large to count exactly */
    FOR_FIELDS_IN (field, s->output.fields)
        if (scene_has_field(s, field))
            reals += field_components(field);
    for (int axis = 0; axis < 3; axis++)
        reals *= (double)scene_output_grid(s).cells[axis];
    if (output_has_particles(s))
        reals += 3.0 * s->particles.count;
    return (WispSceneInfo){
        .grid = s->grid,
        .output_grid = scene_output_grid(s),
        .fps = s->time.fps,
        .frames = s->time.frames,
        .records = 1 + ((int64_t)s->time.frames + s->output.every - 1) / s->output.every,
        .record_reals = (int64_t)fmin(reals, 0x1p62),
        .particles = s->particles.count,
        .model = model_names[s->model],
        .yaml = yaml,
        .warnings = scene->warnings.text,
        .view = &s->view,
        .obstacles = s->obstacles.count,
        .obstacles_move = scene_obstacles_move(s),
        .has_formula_obstacle = has_formula_obstacle(s),
        .gives_resolution = node_child(node_child(root, "domain"), "resolution") != NULL,
        .particle_rate = s->particles.rate,
        .fields = (int)(s->output.fields & ((1 << WISP_FIELD_COUNT) - 1)),
        .scalars = s->scalars.named,
        .scalar_names = s->scalars.names + BUILT_IN_SCALARS,
        .named_fields = s->output.fields >> WISP_NAMED_SCALAR,
        .probes = s->probes.count,
        .exports_particles = output_has_particles(s),
        .diagnostics_bytes = diagnostics_bytes(s)};
}

static bool resolve(WispScene *scene, Document *document, const WispSetting *settings, int count,
                    WispError *error) {
    for (const WispSetting *s = settings; count-- > 0; s++)
        if (!document_set(document, s->key, s->value, s->source ? s->source : s->key, error))
            return false;
    if (!scene_load(&scene->data, document, &scene->warnings, error))
        return false;
    scene->resolution = node_place(node_nearest(document->root, "domain.resolution"));
    scene->info = summarise(scene, document->root, scene_to_yaml(&scene->data, error));
    return scene->info.yaml != NULL;
}

/* `source` is the file that the text came from, or NULL. */
static WispScene *parse(const char *text, size_t size, const char *name, const char *source,
                        const WispSetting *settings, int count, WispError *error) {
    Document document = {0};
    WispScene *scene = error_calloc(error, 1, sizeof *scene);
    const bool ok = scene && document_parse(&document, text, size, name, error) &&
                    resolve(scene, &document, settings, count, error) &&
                    (scene->info.inputs = scene_list_inputs(&scene->data, source, error));
    document_free(&document);
    if (ok)
        return scene;
    wisp_scene_free(scene);
    return NULL;
}

WispScene *wisp_scene_parse(const char *text, size_t size, const char *name,
                            const WispSetting *settings, int count, WispError *error) {
    return parse(text, size, name, NULL, settings, count, error);
}

WispScene *wisp_scene_load(const char *name, const WispSetting *settings, int count,
                           WispError *error) {
    size_t size = 0;
    char *text = scene_source(name, &size, error);
    WispError cause = {0};
    WispScene *scene = text ? parse(text, size, name, name, settings, count, &cause) : NULL;
    file_kind_explain(name, ROLE_SCENE, &cause, error);
    free(text);
    return scene;
}

const WispSceneInfo *wisp_scene_info(const WispScene *scene) {
    return &scene->info;
}

WispView wisp_scene_view(const WispScene *scene, double t) {
    return scene_view_at(&scene->data, t);
}

int wisp_scene_numbers(const WispScene *scene, WispNumber *list, int capacity) {
    return scene_list_numbers(&scene->data, list, capacity);
}

const char *wisp_scene_obstacle_name(const WispScene *scene, int index) {
    return (unsigned)index < (unsigned)scene->info.obstacles
               ? scene_obstacle(&scene->data, index)->name
               : NULL;
}

const char *wisp_scene_probe_name(const WispScene *scene, int index) {
    return (unsigned)index < (unsigned)scene->info.probes ? scene_probe(&scene->data, index)->name
                                                          : NULL;
}

int wisp_scene_find_obstacle(const WispScene *scene, const char *name) {
    for (int n = 0; n < scene->info.obstacles; n++)
        if (strcmp(scene_obstacle(&scene->data, n)->name, name) == 0)
            return n;
    return -1;
}

void wisp_scene_free(WispScene *scene) {
    if (!scene)
        return;
    scene_free(&scene->data);
    free((char *)scene->info.yaml);
    free(scene);
}

static const EmbeddedFile *builtin(int index) {
    const EmbeddedFile *scene = builtin_scenes;
    while (scene->name && index-- != 0)
        scene++;
    return scene;
}

const char *wisp_builtin_name(int index) {
    return builtin(index)->name;
}

const char *wisp_builtin_text(int index) {
    return builtin(index)->text;
}
