#include "io/scene_shapes.h"

#include <string.h>

static bool resolve_kind(Shape *s, const Node *node, WispError *error) {
    const Node *sdf = node_child(node, "sdf");
    if (sdf && s->kind != SCENE_UNSET)
        return node_fail(sdf->key, error, "'sdf' is a second shape; give each a '-' of its own");
    if (sdf)
        s->kind = SHAPE_SDF;
    return s->kind != SCENE_UNSET ||
           node_fail(node, error, "this needs a shape: sphere, box, cylinder, sdf or mesh");
}

static bool check_extent(const Shape *s, int dimensions, const Node *node, WispError *error) {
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

static bool resolve_axis(double axis[3], int dimensions, const Node *node, WispError *error) {
    if (isnan(axis[0]))
        memcpy(axis, (double[]){0, 0, 1}, sizeof(double[3]));
    const bool along_z = axis[0] == 0 && axis[1] == 0;
    if (along_z && axis[2] == 0)
        return node_fail(node, error, "'axis' has no direction, since it is zero");
    return along_z || dimensions == 3 ||
           node_fail(node, error, "a 2D shape turns about z; leave 'axis' out, or give [0, 0, 1]");
}

bool scene_resolve_shape(Shape *s, int dimensions, const Node *node, WispError *error) {
    return resolve_kind(s, node, error) && check_extent(s, dimensions, node, error) &&
           resolve_axis(s->rotate.axis, dimensions, node_nearest(node, "rotate.axis"), error);
}
