#include "io/scene/effects.h"

#include "io/scene/keys.h"
#include "io/scene/shapes.h"

static void default_to(double *value, double otherwise) {
    *value = isnan(*value) ? otherwise : *value;
}

static void resolve_combustion(Scene *scene, const Node *root, ErrorList *errors) {
    Combustion *c = &scene->combustion;
    default_to(&c->ignition, scene_ambient(scene, WISP_TEMPERATURE) + 0.1);
    default_to(&c->rate, 4);
    default_to(&c->heat, 5);
    default_to(&c->smoke, 1);
    default_to(&c->expansion, 0);
    if (scene_ambient(scene, scene->scalars.fuel) != 0)
        node_fail(node_nearest(root, "scalars.fuel.ambient"), errors,
                  "the fuel's ambient value must be 0; to fill the box, set initial.fuel");
}

/* A surface that holds the density holds it free of dye. */
static void hold_white(Quantity held[], int index, bool is_dye) {
    held[index].value = is_dye && quantity_is_set(held[WISP_DENSITY]) ? 0 : (double)NAN;
}

/* The flame and the dyes have no keys of their own. */
static void resolve_implied_scalars(Scene *scene) {
    for (int n = BUILT_IN_SCALARS + scene->scalars.keyed; n < scene_scalar_count(scene); n++) {
        const bool is_dye = scalar_is_dye(scene, n);
        scene->fluid.decay[n] = is_dye * scene->fluid.decay[WISP_DENSITY];
        scene->fluid.diffusivity[n] = is_dye * scene->fluid.diffusivity[WISP_DENSITY];
        scene->scalars.units[n] = is_dye ? NULL : "1/s";
        for (int k = 0; k < scene->emitters.count; k++)
            ((Emitter *)scene_emitter(scene, k))->scalar[n].value = (double)NAN;
        for (int k = 0; k < scene->obstacles.count; k++)
            hold_white(((Obstacle *)scene_obstacle(scene, k))->scalar, n, is_dye);
        for (int side = 0; side < 6; side++)
            FOR_PARTS_OF_SIDE (part, scene_side(scene, side))
                hold_white(((Side *)side_part(scene_side(scene, side), part))->scalar, n, is_dye);
    }
}

static void resolve_vortex(double axis[3], int dimensions, const Node *node, ErrorList *errors) {
    for (int n = 0, is_unset = isnan(axis[0]); is_unset && n < 3; n++)
        axis[n] = n == (dimensions == 2 ? 2 : 1);
    scene_resolve_axis(axis, dimensions, node_nearest(node, "vortex.axis"), errors);
}

static void resolve_force(const Scene *scene, Force *f, const Node *node, Warnings *warnings,
                          ErrorList *errors) {
    static const char *const bounding[] = {"sdf", "hollow", "rotate", "offset", "soft", "surface"};
    const int dimensions = scene->grid.dimensions;
    bool is_bounded = f->shape.kind != SCENE_UNSET;
    for (int n = 0; n < COUNT_OF(bounding); n++)
        is_bounded |= node_child(node, bounding[n]) != NULL;
    if (is_bounded)
        scene_resolve_shape(&f->shape, dimensions, node, errors);
    if (f->stop <= f->start)
        node_fail(node_child(node, "stop"), errors, "'stop' must be later than 'start'");
    if (node_child(node, "vortex"))
        resolve_vortex(f->vortex.axis, dimensions, node, errors);
    else if (!node_child(node, "turbulence") && !node_child(node, "wind") &&
             !quantity_is_set(f->drag.rate) && !quantity_is_set(f->drag.quadratic) &&
             !node_child(node, "acceleration"))
        node_fail(node, errors, "a force needs a turbulence, wind, drag, vortex or acceleration");
    if (node_child(node, "turbulence") && f->turbulence.size < scene->grid.spacing)
        node_warn(
            node_nearest(node, "turbulence.size"), warnings,
            "this turbulence is finer than a cell (%.3g m), so it does little; raise its size",
            scene->grid.spacing);
}

void scene_resolve_effects(Scene *scene, const Node *root, Warnings *warnings, ErrorList *errors) {
    if (scene_burns(scene) && node_is_valid_at(root, "combustion scalars"))
        resolve_combustion(scene, root, errors);
    resolve_implied_scalars(scene);
    const Node *node = node_nearest(root, "forces")->first;
    for (int n = 0; n < scene->forces.count; n++, node = node->next)
        if (!node->is_invalid)
            resolve_force(scene, (Force *)scene->forces.items + n, node, warnings, errors);
    if (scene->output.detail.factor == 3)
        node_fail(node_nearest(root, "output.detail.factor"), errors,
                  "the detail's factor must be 1, 2 or 4");
}
