/* The names of obstacles, probes and patches, which become parts of paths in the frame file. */
#ifndef WISP_IO_SCENE_NAMES_H
#define WISP_IO_SCENE_NAMES_H

#include "io/yaml/errors.h"
#include "physics/scene.h"

/* Gives each its default name if it has none, and checks them all. */
void scene_resolve_names(Scene *scene, const Node *root, ErrorList *errors);

#endif
