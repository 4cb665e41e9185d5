#include "io/scene/particles.h"

#include <string.h>

#include "io/scene/keys.h"
#include "io/scene/memory.h"
#include "io/scene/shape_checks.h"
#include "io/scene/shapes.h"

static void check_without_particles(const Scene *scene, const Node *root, ErrorList *errors) {
    const Node *section = node_child(root, "particles");
    const Node *entry = section ? section->first : NULL;
    while (entry && (entry->is_invalid || strcmp(entry->key->text, "count") == 0))
        entry = entry->next;
    if (entry)
        node_fail(entry->key, errors,
                  "'%s' means nothing with no particles; give them a 'count' above 0",
                  entry->key->text);
    else if (node_is_valid_at(root, "output.fields") && output_has_particles(scene))
        node_fail(node_nearest(root, "output.fields"), errors,
                  "'fields' has 'particles', and there are none; set particles.count above 0");
}

static void fill_box(Shape *region, const WispGrid *grid) {
    region->kind = SHAPE_BOX;
    for (int axis = 0; axis < grid->dimensions; axis++) {
        region->min[axis] = grid->origin[axis];
        region->max[axis] = grid->origin[axis] + (double)grid->cells[axis] * grid->spacing;
    }
}

/* The default rate replaces particles as fast as they expire, so that all are in use. */
static bool resolve_rate(Scene *scene, const Node *section, ErrorList *errors) {
    static const double SECONDS_TO_RELEASE_ALL = 4;
    const double lifetime = scene->particles.lifetime;
    if (isnan(scene->particles.rate))
        scene->particles.rate =
            scene->particles.count / (isnan(lifetime) ? SECONDS_TO_RELEASE_ALL : lifetime);
    return isfinite(scene->particles.rate) ||
           node_fail(node_child(section, "lifetime"), errors,
                     "'lifetime' is so short that the rate, count / lifetime, is not finite");
}

/* Rejects a region whose bounds lie outside the box. The remaining cases, including meshes and
 * formulas, are detected when the run starts. */
static void check_region(const Scene *scene, const Node *region, ErrorList *errors) {
    const Shape *s = &scene->particles.region;
    const bool has_bounds =
        s->kind == SHAPE_SPHERE || s->kind == SHAPE_BOX || s->kind == SHAPE_CYLINDER;
    if (has_bounds && shape_misses_box(&scene->grid, s))
        node_fail(region, errors,
                  "no particle can start, since their region has no volume inside the box; see "
                  "domain.size and domain.origin");
}

void scene_resolve_particles(Scene *scene, const Node *root, ErrorList *errors) {
    const Node *section = node_child(root, "particles"), *region = node_child(section, "region");
    Shape *shape = &scene->particles.region;
    if (node_is_valid_at(root, "particles.count") && scene->particles.count == 0) {
        check_without_particles(scene, root, errors);
        return;
    }
    if (scene->particles.seed == SCENE_UNSET)
        scene->particles.seed = 0;
    scene->particles.source_location = scene_copy_text(
        scene, node_place(node_nearest(root, "particles.region")).text, &errors->failure);
    if (region) {
        const int earlier = errors->count;
        scene_resolve_shape(shape, scene->grid.dimensions, region, errors);
        if (errors->count == earlier && node_is_valid_at(root, "particles.region " GRID_KEYS))
            check_region(scene, region, errors);
    } else if (scene->emitters.count > 0) {
        if (node_is_valid_at(root, "particles"))
            resolve_rate(scene, section, errors);
    } else if (node_is_valid_at(root, "particles emitters " GRID_KEYS)) {
        fill_box(shape, &scene->grid);
        scene_resolve_shape(shape, scene->grid.dimensions, section, errors);
    }
}
