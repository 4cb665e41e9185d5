/* Resolves and checks the keys of one shape. */
#ifndef WISP_IO_SCENE_SHAPES_H
#define WISP_IO_SCENE_SHAPES_H

#include "io/yaml/errors.h"
#include "physics/scene.h"

/* Checks that `node` gives exactly one shape, of nonzero size, and fills in its axis of
 * rotation. */
void scene_resolve_shape(Shape *s, int dimensions, const Node *node, ErrorList *errors);

/* Checks a direction of rotation, which is z if it is not set. */
bool scene_resolve_axis(double axis[3], int dimensions, const Node *node, ErrorList *errors);

#endif
