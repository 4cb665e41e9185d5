#include "io/scene_sides.h"

#include <string.h>

#include "io/scene_keys.h"

typedef struct {
    Scene *scene;
    const Node *boundary;
    Warnings *warnings;
    WispError *error;
} Checker;

/* The keys that each type takes, beside `type`. */
static const char *const takes[] = {[SIDE_SLIP] = "only a temperature",
                                    [SIDE_OPEN] = "no values",
                                    [SIDE_WALL] = "only a velocity and a temperature",
                                    [SIDE_PERIODIC] = "no values",
                                    [SIDE_INFLOW] = "a velocity, a density and a temperature"};

/* Where a side got its keys: under its own name, under `all`, or from the boundary as a whole. */
static const Node *side_node(const Checker *c, int axis, int end) {
    const Node *own = node_child(c->boundary, side_names[axis][end]);
    return own ? own : node_nearest(c->boundary, "all");
}

static bool check_keys(const Checker *c, const Side *side, const Node *node) {
    if (c->scene->model == MODEL_SCHROEDINGER && side->type != SIDE_PERIODIC)
        return node_fail(
            node, c->error,
            "'%s' must be periodic for model schroedinger, not %s; an obstacle can be a wall",
            node->key->text, side_types[side->type]);
    for (const Node *entry = node->first; entry; entry = entry->next) {
        const char *key = entry->key->text;
        if (strcmp(key, "type") != 0 && !strstr(takes[side->type], key))
            return node_fail(entry->key, c->error,
                             "'%s' means nothing on a side of type %s, which takes %s", key,
                             side_types[side->type], takes[side->type]);
    }
    if (side->type == SIDE_INFLOW)
        return node_child(node, "velocity") ||
               node_fail(node, c->error, "an inflow needs 'velocity'");
    if (side_is_heated(side) && c->scene->fluid.diffusivity[WISP_TEMPERATURE] == 0)
        node_warn(node_child(node, "temperature"), c->warnings,
                  "this side's temperature does nothing while fluid.diffusivity.temperature is 0");
    if (vector_matters(&side->velocity) && c->scene->fluid.viscosity == 0)
        node_warn(node_child(node, "velocity"), c->warnings,
                  "this wall's velocity does nothing while fluid.viscosity is 0");
    return true;
}

static bool resolve_side(const Checker *c, int axis, int end) {
    Side *side = &c->scene->domain.sides[axis][end];
    const char *name = side_names[axis][end];
    const Node *node = side_node(c, axis, end);
    if (axis >= c->scene->grid.dimensions)
        return side->type == SCENE_UNSET ||
               node_fail(node->key, c->error, "a 2D scene has no '%s' side", name);
    if (side->type == SCENE_UNSET)
        *side = c->scene->domain.all;
    else if (!check_keys(c, side, node))
        return false;
    if (side->type == SIDE_WALL && quantity_matters(quantity_along(&side->velocity, axis)))
        return node_fail(node_child(node, "velocity"), c->error,
                         "a wall moves along itself, so the %c of its velocity must be 0 on the %s "
                         "side; an inflow lets fluid through",
                         'x' + axis, name);
    return true;
}

static bool check_pair(const Checker *c, int axis) {
    const Side *pair = c->scene->domain.sides[axis];
    const int end = pair[1].type == SIDE_PERIODIC;
    if (pair[end].type != SIDE_PERIODIC || pair[!end].type == SIDE_PERIODIC)
        return true;
    return node_fail(side_node(c, axis, end), c->error,
                     "periodic sides come in pairs, but %s is periodic and %s is %s",
                     side_names[axis][end], side_names[axis][!end], side_types[pair[!end].type]);
}

bool scene_resolve_sides(Scene *scene, const Node *root, Warnings *warnings, WispError *error) {
    const Checker c = {scene, node_nearest(root, "domain.boundary"), warnings, error};
    Side *all = &scene->domain.all;
    if (all->type == SCENE_UNSET)
        all->type = scene->model == MODEL_SCHROEDINGER ? SIDE_PERIODIC : SIDE_SLIP;
    else if (!check_keys(&c, all, node_nearest(c.boundary, "all")))
        return false;
    for (int axis = 0; axis < 3; axis++)
        if (!resolve_side(&c, axis, 0) || !resolve_side(&c, axis, 1) || !check_pair(&c, axis))
            return false;
    all->type = SCENE_UNSET;
    return true;
}
