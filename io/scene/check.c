#include "io/scene/check.h"

#include <string.h>

#include "io/scene/boundary.h"
#include "io/scene/effects.h"
#include "io/scene/keys.h"
#include "io/scene/names.h"
#include "io/scene/output.h"
#include "io/scene/particles.h"
#include "io/scene/scalars.h"
#include "io/scene/schroedinger.h"
#include "io/scene/shapes.h"
#include "io/scene/surfaces.h"
#include "io/scene/view.h"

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

static void check_time(const Scene *scene, const Node *root, ErrorList *errors) {
    const Node *cfl = node_nearest(root, "time.cfl");
    if (node_is_valid_at(root, "time.cfl time.steps_per_frame") && !isnan(scene->time.cfl) &&
        scene->time.steps_per_frame != SCENE_UNSET)
        node_fail(cfl, errors,
                  "'cfl' and 'steps_per_frame' both choose the step; set one of them to auto");
    else if (node_is_valid_at(root, "time.cfl solver.advection") &&
             scene->solver.advection == ADVECTION_CONSERVATIVE &&
             scene->time.cfl > CONSERVATIVE_CFL_LIMIT)
        node_fail(cfl, errors,
                  "conservative advection is unstable with 'cfl' above %s; auto takes the longest "
                  "stable step",
                  text_of_number(CONSERVATIVE_CFL_LIMIT).text);
}

/* Of the two, a flag's value replaces the file's. */
static void resolve_end(Scene *scene, const Node *root, ErrorList *errors) {
    const Node *time = node_child(root, "time"), *end = node_child(time, "end"),
               *frames = node_child(time, "frames");
    const double count = ceil(scene->time.end * scene->time.fps * (1 - 1e-12));
    scene->time.end = (double)NAN;
    if (!end || !node_is_valid_at(root, "time.end time.frames time.fps"))
        return;
    if (frames && (frames->line > 0) == (end->line > 0))
        node_fail(end->key, errors, "'end' and 'frames' both say how long it runs; give only one");
    else if (count > 1e9)
        node_fail(end, errors, "this 'end' is over 1e9 frames away");
    else if (!frames || frames->line > 0)
        scene->time.frames = (int)count;
}

static void warn_of_weight(const Scene *scene, const Node *root, Warnings *warnings) {
    const Quantity upward = quantity_along(&scene->fluid.force, 1);
    if (!upward.formula && upward.value < 0 && scene_has_side(scene, SIDE_OPEN))
        node_warn(node_nearest(root, "fluid.force"), warnings,
                  "this force pulls the fluid out through the open side, since none acts on the "
                  "fluid outside; for gravity, use fluid.gravity");
}

static bool emitter_acts(const Scene *scene, const Emitter *e) {
    bool acts = emitter_is_fan(e) || quantity_is_nonzero(e->normal_speed);
    for (int n = 0; n < BUILT_IN_SCALARS + scene->scalars.keyed; n++)
        acts |= quantity_is_set(e->scalar[n]) || emitter_adds(e, n);
    return acts;
}

static void check_initial(const Scene *scene, const Node *root, ErrorList *errors) {
    if (node_is_valid_at(root, "initial.file initial.frame") && !scene->initial.file &&
        scene->initial.frame != -1)
        node_fail(node_nearest(root, "initial.frame"), errors,
                  "'frame' needs a 'file' to take it from");
}

static void check_emitters(Scene *scene, const Node *root, Warnings *warnings, ErrorList *errors) {
    const bool release = scene->particles.count > 0 && scene->particles.region.kind == SCENE_UNSET;
    const Node *node = node_nearest(root, "emitters")->first;
    for (int n = 0; n < scene->emitters.count; n++, node = node->next) {
        Emitter *e = (Emitter *)scene->emitters.items + n;
        scene_resolve_shape(&e->shape, scene->grid.dimensions, node, errors);
        if (node_is_valid_at(node, "start stop") && e->stop <= e->start)
            node_fail(node_child(node, "stop"), errors, "'stop' must be later than 'start'");
        if (!release && !emitter_acts(scene, e))
            node_warn(node, warnings, "this emitter does nothing; give it a %s",
                      scene->model == MODEL_SMOKE ? "density, temperature, velocity or rate"
                                                  : "velocity");
    }
}

static void check_obstacles(Scene *scene, const Node *root, Warnings *warnings, ErrorList *errors) {
    const Node *node = node_nearest(root, "obstacles")->first;
    for (int n = 0; n < scene->obstacles.count; n++, node = node->next) {
        Obstacle *o = (Obstacle *)scene->obstacles.items + n;
        scene_resolve_shape(&o->shape, scene->grid.dimensions, node, errors);
        scene_resolve_obstacle(scene, o, node, warnings, errors);
    }
}

void scene_check(Scene *scene, const Node *root, Warnings *warnings, ErrorList *errors) {
    const bool has_grid = node_is_valid_at(root, GRID_KEYS);
    if (has_grid)
        resolve_grid(scene, root, warnings);
    scene_resolve_sides(scene, root, warnings, errors);
    check_time(scene, root, errors);
    resolve_end(scene, root, errors);
    check_initial(scene, root, errors);
    scene_resolve_effects(scene, root, warnings, errors);
    if (errors->count == 0) {
        scene_resolve_scalars(scene, root, warnings);
        warn_of_weight(scene, root, warnings);
    }
    scene_resolve_particles(scene, root, errors);
    check_emitters(scene, root, warnings, errors);
    check_obstacles(scene, root, warnings, errors);
    scene_resolve_output(scene, root, warnings, errors);
    scene_resolve_names(scene, root, errors);
    scene_resolve_view(scene, root, errors);
    if (scene->model == MODEL_SCHROEDINGER && node_is_valid_at(root, "model"))
        scene_resolve_schroedinger(scene, root, warnings, errors);
}
