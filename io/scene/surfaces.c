#include "io/scene/surfaces.h"

#include "io/scene/keys.h"

bool scene_check_surface(const Scene *scene, const char *noun, const Node *node, Warnings *warnings,
                         ErrorList *errors) {
    if (node_child(node, "temperature") && node_child(node, "heat_flux"))
        return node_fail(node_child(node, "heat_flux")->key, errors,
                         "a surface has a 'temperature' or a 'heat_flux', not both");
    FOR_SCENE_SCALARS (n, scene) {
        const char *name = scene_scalar_name(scene, n);
        if (node_child(node, name) && scene->fluid.diffusivity[n] == 0)
            node_warn(node_child(node, name), warnings,
                      "this %s's %s does nothing while fluid.diffusivity.%s is 0", noun, name,
                      name);
    }
    if (node_child(node, "roughness") && !scene_is_turbulent(scene))
        node_warn(node_child(node, "roughness"), warnings,
                  "this %s's roughness does nothing without fluid.turbulence", noun);
    return true;
}

/* The coordinate across the side only has to name that side. */
static bool check_on_side(const Scene *scene, const Patch *p, int side, const Node *node,
                          ErrorList *errors) {
    const int axis = side / 2;
    const double size = scene->domain.size[axis], at = scene->domain.origin[axis] + side % 2 * size;
    const double slack = fmin(fmax(scene->grid.spacing, size / 10), size / 3);
    return (p->min[axis] - slack <= at && at <= p->max[axis] + slack) ||
           node_fail(node, errors, "this patch is not on the %s side, which is at %c = %s",
                     side_names[axis][side % 2], 'x' + axis, text_of_number(at).text);
}

static bool check_span(const Scene *scene, const Patch *p, int axis, const Node *node,
                       ErrorList *errors) {
    const double low = scene->domain.origin[axis], high = low + scene->domain.size[axis];
    if (p->max[axis] <= p->min[axis])
        return node_fail(node_child(node, "max"), errors,
                         "a patch's 'max' must be above its 'min', and in %c it is not",
                         'x' + axis);
    return (p->max[axis] > low && p->min[axis] < high) ||
           node_fail(node, errors, "this patch is outside the box, whose %c runs from %s to %s",
                     'x' + axis, text_of_number(low).text, text_of_number(high).text);
}

static bool overlap(const Scene *scene, const Patch *p, const Patch *q, int normal) {
    bool meets = true;
    for (int axis = 0; axis < scene->grid.dimensions; axis++)
        meets &=
            axis == normal || fmin(p->max[axis], q->max[axis]) - fmax(p->min[axis], q->min[axis]) >
                                  1e-9 * scene->grid.spacing;
    return meets;
}

bool scene_check_patch(const Scene *scene, int side, int index, const Node *node,
                       ErrorList *errors) {
    const Patch *patches = scene_side(scene, side)->patches.items, *p = &patches[index];
    for (int axis = 0; axis < scene->grid.dimensions; axis++)
        if (axis == side / 2 ? !check_on_side(scene, p, side, node, errors)
                             : !check_span(scene, p, axis, node, errors))
            return false;
    for (int n = 0; n < index; n++)
        if (overlap(scene, p, &patches[n], side / 2))
            return node_fail(node, errors, "this patch overlaps patch %d of its side", n);
    return true;
}

static bool resolve_free(const Scene *scene, Obstacle *o, const Node *node, ErrorList *errors) {
    const uint64_t all = scene->grid.dimensions == 2 ? 3 : 7;
    if (shape_moves(&o->shape))
        return node_fail(node_child(node, "free")->key, errors,
                         "the flow moves a free obstacle, so its sdf, rotate and offset cannot "
                         "depend on t");
    if (o->free.axes == NO_CHOICES)
        o->free.axes = o->shape.has_pivot ? 0 : all;
    if (o->free.axes & ~all)
        return node_fail(node_nearest(node, "free.axes"), errors, "a 2D scene has no z");
    o->shape.is_free = true;
    return o->free.axes || o->free.spin ||
           node_fail(node_child(node, "free"), errors,
                     "with no axes and no spin this obstacle cannot move; leave 'free' out");
}

void scene_resolve_obstacle(const Scene *scene, Obstacle *obstacle, const Node *node,
                            Warnings *warnings, ErrorList *errors) {
    if (node->is_invalid)
        return;
    FOR_SCENE_SCALARS (n, scene)
        obstacle->fixes |= (uint64_t)quantity_is_set(obstacle->scalar[n]) << n;
    scene_check_surface(scene, "obstacle", node, warnings, errors);
    if (node_child(node, "free"))
        resolve_free(scene, obstacle, node, errors);
}
