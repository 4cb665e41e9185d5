#include "io/scene/boundary.h"

#include <string.h>

#include "io/scene/keys.h"
#include "io/scene/surfaces.h"

typedef struct {
    Scene *scene;
    const Node *boundary;
    bool all_is_valid; /* if not, the sides that inherit `all` do not repeat its error */
    Warnings *warnings;
    ErrorList *errors;
    bool has_grid;
} Checker;

/* What each type takes, beside its patches. */
static const char *const takes[] = {[SIDE_SLIP] = "only scalars and a heat_flux",
                                    [SIDE_OPEN] = "no values; it lets in fluid.ambient",
                                    [SIDE_WALL] = "any value",
                                    [SIDE_PERIODIC] = "no values",
                                    [SIDE_INFLOW] = "only a velocity and scalars"};

static bool type_takes(int type, const char *key) {
    const bool is_wall = type == SIDE_WALL;
    if (!strcmp(key, "type") || !strcmp(key, "name") || !strcmp(key, "min") || !strcmp(key, "max"))
        return true;
    return !strcmp(key, "patches")     ? type != SIDE_PERIODIC
           : !strcmp(key, "velocity")  ? is_wall || type == SIDE_INFLOW
           : !strcmp(key, "roughness") ? is_wall
           : !strcmp(key, "heat_flux") ? is_wall || type == SIDE_SLIP
                                       : type != SIDE_OPEN && type != SIDE_PERIODIC;
}

/* Returns the node that defines a side: its own, that of `all`, or the boundary as a whole. */
static const Node *side_node(const Checker *c, int axis, int end) {
    const Node *own = node_child(c->boundary, side_names[axis][end]);
    return own ? own : node_nearest(c->boundary, "all");
}

static bool check_keys(const Checker *c, const Side *side, const Node *node) {
    if (c->scene->model == MODEL_SCHROEDINGER && side->type != SIDE_PERIODIC)
        return node_fail(
            node, c->errors,
            "'%s' must be periodic for model schroedinger, not %s; an obstacle can be a wall",
            node->key->text, side_types[side->type]);
    bool ok = true;
    for (const Node *entry = node->first; entry; entry = entry->next) {
        const char *key = entry->key->text;
        if (!type_takes(side->type, key))
            ok = node_fail(entry->key, c->errors,
                           "'%s' means nothing on a side of type %s, which takes %s", key,
                           side_types[side->type], takes[side->type]);
    }
    if (!ok)
        return false;
    if (side->type == SIDE_INFLOW)
        return node_child(node, "velocity") ||
               node_fail(node, c->errors, "an inflow needs 'velocity'");
    if (vector_quantity_is_nonzero(&side->velocity) && c->scene->fluid.viscosity == 0 &&
        !scene_is_turbulent(c->scene))
        node_warn(node_child(node, "velocity"), c->warnings,
                  "this wall's velocity does nothing while fluid.viscosity is 0");
    return scene_check_surface(c->scene, "side", node, c->warnings, c->errors);
}

static bool check_wall_velocity(const Checker *c, const Side *side, int axis, int end,
                                const Node *node) {
    return side->type != SIDE_WALL || !quantity_is_nonzero(quantity_along(&side->velocity, axis)) ||
           node_fail(node_child(node, "velocity"), c->errors,
                     "a wall moves along itself, so the %c of its velocity must be 0 on the %s "
                     "side; an inflow lets fluid through",
                     'x' + axis, side_names[axis][end]);
}

static bool resolve_patches(const Checker *c, int axis, int end, const Node *node) {
    const Side *side = &c->scene->domain.sides[axis][end];
    const Node *item = node_nearest(node, "patches")->first;
    for (int n = 0; n < side->patches.count; n++, item = item->next) {
        Side *own = &((Patch *)side->patches.items)[n].side;
        own->type = own->type == SCENE_UNSET ? side->type : own->type;
        if (own->type == SIDE_PERIODIC)
            return node_fail(item, c->errors, "a patch cannot be periodic");
        if (!check_keys(c, own, item) || !check_wall_velocity(c, own, axis, end, item) ||
            (c->has_grid && !scene_check_patch(c->scene, 2 * axis + end, n, item, c->errors)))
            return false;
    }
    return true;
}

static bool resolve_side(Checker *c, int axis, int end) {
    Side *side = &c->scene->domain.sides[axis][end];
    const char *name = side_names[axis][end];
    const Node *node = side_node(c, axis, end);
    const bool is_named = side->type != SCENE_UNSET;
    if (!node_is_valid_at(c->boundary, name))
        return false;
    if (axis >= c->scene->grid.dimensions)
        return !is_named || node_fail(node->key, c->errors, "a 2D scene has no '%s' side", name);
    if (!is_named)
        *side = c->scene->domain.all;
    if (is_named ? !check_keys(c, side, node) : !c->all_is_valid)
        return false;
    if (check_wall_velocity(c, side, axis, end, node))
        return resolve_patches(c, axis, end, node);
    c->all_is_valid &= is_named;
    return false;
}

static bool check_pair(const Checker *c, int axis) {
    const Side *pair = c->scene->domain.sides[axis];
    const int end = pair[1].type == SIDE_PERIODIC;
    if (pair[end].type != SIDE_PERIODIC || pair[!end].type == SIDE_PERIODIC)
        return true;
    return node_fail(side_node(c, axis, end), c->errors,
                     "periodic sides come in pairs, but %s is periodic and %s is %s",
                     side_names[axis][end], side_names[axis][!end], side_types[pair[!end].type]);
}

void scene_resolve_sides(Scene *scene, const Node *root, Warnings *warnings, ErrorList *errors) {
    static const Node none = {.text = "", .written = ""};
    const Node *boundary = node_child(node_child(root, "domain"), "boundary");
    Checker c = {scene,  boundary ? boundary : &none,      false, warnings,
                 errors, node_is_valid_at(root, GRID_KEYS)};
    Side *all = &scene->domain.all;
    c.all_is_valid = node_is_valid_at(c.boundary, "all");
    if (all->type == SCENE_UNSET) {
        all->type = scene->model == MODEL_SCHROEDINGER ? SIDE_PERIODIC : SIDE_SLIP;
        c.all_is_valid &= node_is_valid_at(root, "model");
    } else if (c.all_is_valid && all->patches.count > 0) {
        c.all_is_valid = node_fail(node_nearest(c.boundary, "all.patches"), errors,
                                   "a patch lies on one side; put it under that side's name");
    } else if (c.all_is_valid) {
        c.all_is_valid = check_keys(&c, all, node_nearest(c.boundary, "all"));
    }
    for (int axis = 0; axis < 3; axis++) {
        const bool lower_is_valid = resolve_side(&c, axis, 0);
        if (resolve_side(&c, axis, 1) && lower_is_valid)
            check_pair(&c, axis);
    }
    all->type = SCENE_UNSET;
}
