#include "io/scene/shapes.h"

#include <string.h>

static bool resolve_kind(Shape *s, const Node *node, ErrorList *errors) {
    const Node *sdf = node_child(node, "sdf");
    if (sdf && s->kind != SCENE_UNSET)
        return node_fail(sdf->key, errors, "'sdf' is a second shape; give each a '-' of its own");
    if (sdf)
        s->kind = SHAPE_SDF;
    return s->kind != SCENE_UNSET ||
           node_fail(node, errors,
                     "this needs a shape: sphere, box, cylinder, polygon, sdf or mesh");
}

static bool check_extent(const Shape *s, int dimensions, const Node *node, ErrorList *errors) {
    bool has_length = false;
    for (int axis = 0; axis < dimensions; axis++) {
        if (s->kind == SHAPE_BOX && s->max[axis] <= s->min[axis])
            return node_fail(node_nearest(node, "box.max"), errors,
                             "a box's 'max' must be above its 'min', and in %c it is not",
                             'x' + axis);
        has_length |= s->from[axis] != s->to[axis];
    }
    if (s->kind == SHAPE_CYLINDER && !has_length)
        return node_fail(node_nearest(node, "cylinder.to"), errors,
                         "a cylinder's 'from' and 'to' must differ");
    return true;
}

static bool check_polygon(const Shape *s, int dimensions, const Node *node, ErrorList *errors) {
    if (!s->file == !s->points.count)
        return node_fail(node, errors, "a polygon needs either a 'file' or 'points'");
    return dimensions == 3 || isnan(s->depth) ||
           node_fail(node_child(node, "depth")->key, errors, "a 2D scene has no depth");
}

bool scene_resolve_axis(double axis[3], int dimensions, const Node *node, ErrorList *errors) {
    if (isnan(axis[0]))
        memcpy(axis, (double[]){0, 0, 1}, sizeof(double[3]));
    const bool along_z = axis[0] == 0 && axis[1] == 0;
    if (along_z && axis[2] == 0)
        return node_fail(node, errors, "'axis' has no direction, since it is zero");
    return along_z || dimensions == 3 ||
           node_fail(node, errors, "a 2D shape turns about z; leave 'axis' out, or give [0, 0, 1]");
}

void scene_resolve_shape(Shape *s, int dimensions, const Node *node, ErrorList *errors) {
    /* An unknown key may be the missing shape, so that is reported only if all shape keys are
     * valid. */
    const bool has_shape = s->kind != SCENE_UNSET && !node_child(node, "sdf");
    const char *extent = s->kind == SHAPE_BOX ? "box" : "cylinder";
    if ((has_shape || (node_is_valid_at(node, "sphere box cylinder mesh polygon sdf") &&
                       resolve_kind(s, node, errors))) &&
        node_is_valid_at(node, extent))
        check_extent(s, dimensions, node, errors);
    s->has_pivot = node_child(node_child(node, "rotate"), "about") != NULL;
    if (s->kind == SHAPE_POLYGON && node_is_valid_at(node, "polygon"))
        check_polygon(s, dimensions, node_child(node, "polygon"), errors);
    if (node_is_valid_at(node, "rotate.axis"))
        scene_resolve_axis(s->rotate.axis, dimensions, node_nearest(node, "rotate.axis"), errors);
}
