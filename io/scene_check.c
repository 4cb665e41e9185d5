#include "io/scene_check.h"

#include <string.h>

#include "base/text.h"
#include "io/scene_keys.h"

static void warn(Warnings *warnings, const Node *node, const char *message) {
    char line[sizeof(Place) + 256];
    text_format(line, sizeof line, "%s: warning: %s", node_place(node).text, message);
    text_flatten(line);
    if (strlen(warnings->text) + strlen(line) + 2 <= sizeof warnings->text)
        text_append(warnings->text, sizeof warnings->text, "%s\n", line);
}

static bool resolve_sides(Scene *scene, const Node *root, WispError *error) {
    const Side rest =
        scene->domain.all.type == SCENE_UNSET ? (Side){.type = SIDE_SLIP} : scene->domain.all;
    for (int axis = 0; axis < 3; axis++)
        for (int end = 0; end < 2; end++) {
            Side *side = &scene->domain.sides[axis][end];
            const char *name = side_names[axis][end];
            if (axis >= scene->grid.dimensions && side->type != SCENE_UNSET)
                return node_fail(node_child(node_nearest(root, "domain.boundary"), name)->key,
                                 error, "a 2D scene has no '%s' side", name);
            if (axis < scene->grid.dimensions && side->type == SCENE_UNSET)
                *side = rest;
        }
    scene->domain.all.type = SCENE_UNSET;
    return true;
}

static void resolve_grid(Scene *scene, const Node *root, Warnings *warnings) {
    scene->grid = scene_grid(scene, scene->domain.resolution);
    for (int axis = 0; axis < scene->grid.dimensions; axis++) {
        const double asked = scene->domain.size[axis];
        const double size = (double)scene->grid.cells[axis] * scene->grid.spacing;
        if (fabs(size - asked) <= 0.01 * asked)
            continue;
        char message[200];
        text_format(message, sizeof message,
                    "cells are cubes, so the size along %c is %.6g (%lld cells), not %.6g",
                    'x' + axis, size, (long long)scene->grid.cells[axis], asked);
        warn(warnings, node_nearest(root, "domain.size"), message);
    }
}

static bool check_time(const Scene *scene, const Node *root, WispError *error) {
    if (isnan(scene->time.cfl) || scene->time.steps_per_frame == SCENE_UNSET)
        return true;
    return node_fail(node_nearest(root, "time.cfl"), error,
                     "'cfl' and 'steps_per_frame' both choose the step; set one of them to auto");
}

static bool check_shape(const Shape *s, int dimensions, const Node *node, WispError *error) {
    if (s->kind == SCENE_UNSET)
        return node_fail(node, error, "an emitter needs a shape: sphere, box or cylinder");
    bool has_length = false;
    for (int axis = 0; axis < dimensions; axis++) {
        if (s->kind == SHAPE_BOX && s->max[axis] <= s->min[axis])
            return node_fail(node_nearest(node, "box.max"), error,
                             "a box's 'max' must be above its 'min', and in %c it is not",
                             'x' + axis);
        has_length |= s->from[axis] != s->to[axis];
    }
    if (s->kind == SHAPE_CYLINDER && !has_length)
        return node_fail(node_nearest(node, "cylinder.to"), error,
                         "a cylinder's 'from' and 'to' must differ");
    return true;
}

static bool check_emitters(const Scene *scene, const Node *root, Warnings *warnings,
                           WispError *error) {
    const Node *node = node_nearest(root, "emitters")->first;
    for (int n = 0; n < scene->emitters.count; n++, node = node->next) {
        const Emitter *e = scene_emitter(scene, n);
        if (!check_shape(&e->shape, scene->grid.dimensions, node, error))
            return false;
        if (e->stop <= e->start)
            return node_fail(node_child(node, "stop"), error, "'stop' must be later than 'start'");
        if (isnan(e->scalar[WISP_DENSITY].value) && isnan(e->scalar[WISP_TEMPERATURE].value) &&
            isnan(e->velocity.value[0]) && e->rate.value == 0)
            warn(warnings, node,
                 "this emitter does nothing; give it a density, temperature, "
                 "velocity or rate");
    }
    return true;
}

bool scene_check(Scene *scene, const Node *root, Warnings *warnings, WispError *error) {
    resolve_grid(scene, root, warnings);
    return resolve_sides(scene, root, error) && check_time(scene, root, error) &&
           check_emitters(scene, root, warnings, error);
}
