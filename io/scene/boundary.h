/* Resolves and checks a scene's boundary conditions. */
#ifndef WISP_IO_SCENE_BOUNDARY_H
#define WISP_IO_SCENE_BOUNDARY_H

#include "io/scene/warnings.h"
#include "io/yaml/errors.h"
#include "physics/scene.h"

/* Applies `all` to each side that is not named, and checks that each side's keys suit its type. */
void scene_resolve_sides(Scene *scene, const Node *root, Warnings *warnings, ErrorList *errors);

#endif
