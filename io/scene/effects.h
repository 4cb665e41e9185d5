/* Checks and completes a scene's fire, forces and detail. */
#ifndef WISP_IO_SCENE_EFFECTS_H
#define WISP_IO_SCENE_EFFECTS_H

#include "io/scene/warnings.h"
#include "io/yaml/errors.h"
#include "physics/scene.h"

void scene_resolve_effects(Scene *scene, const Node *root, Warnings *warnings, ErrorList *errors);

#endif
