#include "io/scene_check.h"

#include <string.h>

#include "io/scene_keys.h"
#include "io/scene_memory.h"
#include "io/scene_particles.h"
#include "io/scene_schroedinger.h"
#include "io/scene_shapes.h"
#include "io/scene_sides.h"
#include "io/scene_view.h"

static void resolve_grid(Scene *scene, const Node *root, Warnings *warnings) {
    scene->grid = scene_grid(scene, scene->domain.resolution);
    for (int axis = 0; axis < scene->grid.dimensions; axis++) {
        const double asked = scene->domain.size[axis];
        const double size = (double)scene->grid.cells[axis] * scene->grid.spacing;
        if (fabs(size - asked) > 0.01 * asked)
            node_warn(node_nearest(root, "domain.size"), warnings,
                      "cells are cubes, so the size along %c is %.6g (%lld cells), not %.6g",
                      'x' + axis, size, (long long)scene->grid.cells[axis], asked);
    }
}

static bool check_time(const Scene *scene, const Node *root, WispError *error) {
    const Node *cfl = node_nearest(root, "time.cfl");
    if (!isnan(scene->time.cfl) && scene->time.steps_per_frame != SCENE_UNSET)
        return node_fail(
            cfl, error,
            "'cfl' and 'steps_per_frame' both choose the step; set one of them to auto");
    if (scene->solver.advection == ADVECTION_CONSERVATIVE &&
        scene->time.cfl > CONSERVATIVE_CFL_LIMIT)
        return node_fail(cfl, error,
                         "conservative advection is unstable with 'cfl' above %s; auto is 0.5",
                         text_of_number(CONSERVATIVE_CFL_LIMIT).text);
    return true;
}

static bool check_initial(const Scene *scene, const Node *root, WispError *error) {
    return scene->initial.file || scene->initial.frame == -1 ||
           node_fail(node_nearest(root, "initial.frame"), error,
                     "'frame' needs a 'file' to take it from");
}

static bool check_emitters(Scene *scene, const Node *root, Warnings *warnings, WispError *error) {
    const bool release = scene->particles.count > 0 && scene->particles.region.kind == SCENE_UNSET;
    const Node *node = node_nearest(root, "emitters")->first;
    for (int n = 0; n < scene->emitters.count; n++, node = node->next) {
        Emitter *e = (Emitter *)scene->emitters.items + n;
        if (!scene_resolve_shape(&e->shape, scene->grid.dimensions, node, error))
            return false;
        if (e->stop <= e->start)
            return node_fail(node_child(node, "stop"), error, "'stop' must be later than 'start'");
        if (!release && !quantity_is_set(e->scalar[WISP_DENSITY]) &&
            !quantity_is_set(e->scalar[WISP_TEMPERATURE]) && isnan(e->velocity.value[0]) &&
            !quantity_matters(e->rate))
            node_warn(node, warnings, "this emitter does nothing; give it a %s",
                      scene->model == MODEL_SMOKE ? "density, temperature, velocity or rate"
                                                  : "velocity");
    }
    return true;
}

/* Names item `index` of a list, whose names are `stride` bytes apart. A name becomes one part of
 * a path in the frame file. */
static bool resolve_name(Scene *scene, const char **name, size_t stride, const char *noun,
                         int index, const Node *item, WispError *error) {
    const Node *node = node_nearest(item, "name");
    Phrase unnamed;
    text_format(unnamed.text, sizeof unnamed.text, "%s%d", noun, index);
    if (!*name && !(*name = scene_copy_text(scene, unnamed.text, error)))
        return false;
    if (strlen(*name) > SCENE_MAX_NAME)
        return node_fail(node, error, "a name may be at most %d bytes long", SCENE_MAX_NAME);
    if (strchr(*name, '/') || strcmp(*name, ".") == 0 || strcmp(*name, "..") == 0)
        return node_fail(node, error,
                         "a name becomes part of a path in the frame file, so it cannot hold a '/' "
                         "or be '.' or '..'");
    for (int n = 0; n < index; n++)
        if (strcmp(*name, *(const char **)((char *)name - (index - n) * stride)) == 0)
            return node_fail(node, error, "%ss %d and %d are both named '%s'", noun, n, index,
                             *name);
    return true;
}

static bool check_obstacles(Scene *scene, const Node *root, WispError *error) {
    const Node *node = node_nearest(root, "obstacles")->first;
    for (int n = 0; n < scene->obstacles.count; n++, node = node->next) {
        Obstacle *o = (Obstacle *)scene->obstacles.items + n;
        if (!scene_resolve_shape(&o->shape, scene->grid.dimensions, node, error) ||
            !resolve_name(scene, &o->name, sizeof *o, "obstacle", n, node, error))
            return false;
    }
    return true;
}

/* A side counts as inside, both where it was asked for and where the cells put it. */
static bool check_inside(const Scene *scene, const double at[3], const Node *node,
                         WispError *error) {
    const WispGrid *grid = &scene->grid;
    for (int axis = 0; axis < grid->dimensions; axis++) {
        const double size =
            fmax(scene->domain.size[axis], (double)grid->cells[axis] * grid->spacing);
        const double low = grid->origin[axis], slack = 1e-9 * size;
        if (at[axis] < low - slack || at[axis] > low + size + slack)
            return node_fail(node, error,
                             "this probe is outside the box, whose %c runs from %s to %s",
                             'x' + axis, text_of_number(low).text, text_of_number(low + size).text);
    }
    return true;
}

static bool check_probes(Scene *scene, const Node *root, WispError *error) {
    const Node *node = node_nearest(root, "probes")->first;
    for (int n = 0; n < scene->probes.count; n++, node = node->next) {
        Probe *p = (Probe *)scene->probes.items + n;
        if (!check_inside(scene, p->at, node_child(node, "at"), error) ||
            !resolve_name(scene, &p->name, sizeof *p, "probe", n, node, error))
            return false;
    }
    return true;
}

bool scene_check(Scene *scene, const Node *root, Warnings *warnings, WispError *error) {
    resolve_grid(scene, root, warnings);
    return scene_resolve_sides(scene, root, warnings, error) && check_time(scene, root, error) &&
           check_initial(scene, root, error) && scene_resolve_particles(scene, root, error) &&
           check_emitters(scene, root, warnings, error) && check_obstacles(scene, root, error) &&
           check_probes(scene, root, error) && scene_check_view(scene, root, error) &&
           (scene->model != MODEL_SCHROEDINGER ||
            scene_resolve_schroedinger(scene, root, warnings, error));
}
