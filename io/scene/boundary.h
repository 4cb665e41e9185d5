#ifndef WISP_IO_SCENE_BOUNDARY_H
#define WISP_IO_SCENE_BOUNDARY_H

#include "io/scene/warnings.h"
#include "io/yaml/errors.h"
#include "physics/scene.h"

/* Gives each side that is not named the keys of `all`, and checks that they suit their types. */
void scene_resolve_sides(Scene *scene, const Node *root, Warnings *warnings, ErrorList *errors);

#endif
