/* Checks of what a scene measures: its probes and its statistics. */
#ifndef WISP_IO_SCENE_OUTPUT_H
#define WISP_IO_SCENE_OUTPUT_H

#include "io/scene/warnings.h"
#include "io/yaml/errors.h"
#include "physics/scene.h"

void scene_resolve_output(Scene *scene, const Node *root, Warnings *warnings, ErrorList *errors);

#endif
