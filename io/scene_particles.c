#include "io/scene_particles.h"

#include <string.h>

#include "io/scene_keys.h"
#include "io/scene_shapes.h"

static bool check_without_particles(const Scene *scene, const Node *root, WispError *error) {
    const Node *section = node_child(root, "particles");
    for (const Node *entry = section ? section->first : NULL; entry; entry = entry->next)
        if (strcmp(entry->key->text, "count") != 0)
            return node_fail(entry->key, error,
                             "'%s' means nothing with no particles; give them a 'count' above 0",
                             entry->key->text);
    return !output_has_particles(scene) ||
           node_fail(node_nearest(root, "output.fields"), error,
                     "'fields' has 'particles', and there are none; set particles.count above 0");
}

static void fill_box(Shape *region, const WispGrid *grid) {
    region->kind = SHAPE_BOX;
    for (int axis = 0; axis < grid->dimensions; axis++) {
        region->min[axis] = grid->origin[axis];
        region->max[axis] = grid->origin[axis] + (double)grid->cells[axis] * grid->spacing;
    }
}

/* As many as end in a second, so that all are in use. */
static bool resolve_rate(Scene *scene, const Node *section, WispError *error) {
    static const double SECONDS_TO_RELEASE_ALL = 4;
    const double lifetime = scene->particles.lifetime;
    if (isnan(scene->particles.rate))
        scene->particles.rate =
            scene->particles.count / (isnan(lifetime) ? SECONDS_TO_RELEASE_ALL : lifetime);
    return isfinite(scene->particles.rate) ||
           node_fail(node_child(section, "lifetime"), error,
                     "'lifetime' is so short that the rate, count / lifetime, is not finite");
}

bool scene_resolve_particles(Scene *scene, const Node *root, WispError *error) {
    if (scene->particles.count == 0)
        return check_without_particles(scene, root, error);
    if (scene->particles.seed == SCENE_UNSET)
        scene->particles.seed = 0;
    const Node *section = node_child(root, "particles");
    if (!node_child(section, "region")) {
        if (scene->emitters.count > 0)
            return resolve_rate(scene, section, error);
        fill_box(&scene->particles.region, &scene->grid);
    }
    return scene_resolve_shape(&scene->particles.region, scene->grid.dimensions,
                               node_nearest(section, "region"), error);
}
