/* The checks that apply only to `model: schroedinger`. */
#ifndef WISP_IO_SCENE_SCHROEDINGER_H
#define WISP_IO_SCENE_SCHROEDINGER_H

#include "io/scene/warnings.h"
#include "io/yaml/errors.h"
#include "physics/scene.h"

/* Rejects values that the wave function cannot represent, and rounds the uniform stream to one that
 * is periodic in the box. */
void scene_resolve_schroedinger(Scene *scene, const Node *root, Warnings *warnings,
                                ErrorList *errors);

#endif
