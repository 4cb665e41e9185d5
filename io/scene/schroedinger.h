#ifndef WISP_IO_SCENE_SCHROEDINGER_H
#define WISP_IO_SCENE_SCHROEDINGER_H

#include "io/scene/warnings.h"
#include "io/yaml/errors.h"
#include "physics/scene.h"

/* Refuses values that a wave function cannot hold, and rounds the stream to fit the box. */
void scene_resolve_schroedinger(Scene *scene, const Node *root, Warnings *warnings,
                                ErrorList *errors);

#endif
