#ifndef WISP_IO_SCENE_SHAPES_H
#define WISP_IO_SCENE_SHAPES_H

#include "io/document.h"
#include "physics/scene.h"

/* Checks that `node` gave one shape that has a size, and fills in its axis of rotation. */
bool scene_resolve_shape(Shape *s, int dimensions, const Node *node, WispError *error);

#endif
